"""Acts on the mail that has come in: requests, confirmations, leavers and bounces."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from watcher.archive.state import State
from watcher.clock import now
from watcher.errors import WatcherError
from watcher.notify import imap, tokens
from watcher.notify.answers import Answer, Answers, Kind
from watcher.notify.audience import Audience
from watcher.notify.bounces import DeadAddress, dead_addresses
from watcher.notify.letters import DAMAGE, Letter
from watcher.notify.schedule import Frequency
from watcher.notify.settings import MAIL, OUTBOX, Server, mail_channel, sender
from watcher.notify.store import Position, Subscribers
from watcher.notify.topics import Catalogue
from watcher.notify.transports import Refused

if TYPE_CHECKING:
    from watcher.notify.courier import Courier


class Inbox:
    def __init__(self, catalogue: Catalogue, state: State, subscribers: Subscribers, start: str) -> None:
        """`start` names the last change that a new subscriber does not hear of."""
        self._catalogue, self._subscribers, self._start = catalogue, subscribers, start
        self._key, self._time = subscribers.key, now()
        self._own_address = sender(catalogue.config)[1].lower()
        self._answers = Answers(catalogue.history.repository, state, self._key, self._time)
        self._leave_token = cache(partial(tokens.leave_token, self._key))
        self.answered = 0

    def read(self, server: Server) -> Position:
        """Returns how far it has read."""
        if mail_channel() == OUTBOX:
            raise WatcherError(
                "Requests in the mailbox cannot be answered without a mail server. Set WATCHER_SMTP_URL."
            )
        unclaimed, self._answers.unclaimed = self._answers.unclaimed, []
        for token, codes in unclaimed:
            self._leave(token, set(codes))
        with imap.opened(server) as mailbox:
            self._answers.position = mailbox.start(self._answers.position, self._subscribers.position)
            for uid, header in mailbox.headers_after(self._answers.position):
                position = self._answers.position = Position(mailbox.name, uid)
                # One stranger's damaged mail must not hold up everyone's.
                with self._subscribers.applying(position), suppress(*DAMAGE):
                    letter = Letter(header)
                    # A run that was killed may have stored the entries and not the requests.
                    if letter.request or (_may_be_ours(letter) and not self._subscribers.has_applied(position)):
                        self._act(Letter(mailbox.message(uid)))
        self._subscribers.save(even_if_empty=True)
        self._answers.save()
        return self._answers.position

    def answer(self, courier: "Courier") -> list[str]:
        """Send the answers that are due. Returns the problems."""
        if not (due := self._answers.due()):
            return []
        from watcher.notify.replies import send_answer

        audience, problems = self._audience(), []
        mailboxes = audience.mailboxes
        for answer in due:
            try:
                reader = mailboxes.get(answer.address.lower())
                self.answered += send_answer(courier.mailer, self._catalogue, self._subscribers, answer, reader)
            except (Refused, DeadAddress):
                pass  # A stranger's bad address is no fault of this run.
            except WatcherError as error:
                problems.append(f"A request was not answered: {error} The next run tries again.")
                continue
            answer.sent = self._time
        self._answers.save()
        return problems

    def _act(self, letter: Letter) -> None:
        # The token is proof enough. It may come from another address, or from a mail program's own button.
        token = tokens.leave_token_in(letter.subject)
        if token and self._leave(token, tokens.stop_codes_in(f"{letter.subject}\n{letter.text}")):
            return
        if letter.may_be_bounce:
            for address, reason in dict(dead_addresses(letter.message)).items():
                if self._is_known(address) and tokens.quotes_mail_to(self._key, address, letter.text):
                    self._subscribers.suspend(address, reason)
        elif letter.is_automatic or letter.sender.lower() in ("", self._own_address):
            return
        elif confirmation := tokens.confirmation_in(self._key, letter.sender, letter.subject):
            if letter.is_plain_reply:
                self._confirm(letter, confirmation)
        elif request := letter.request:
            # A private watch is answered just as one that does not exist.
            if topic := self._open_topics.get(tokens.topic_code(request.topic)):
                self._queue("confirm", letter, topic, request.frequency, letter.given_name)
            else:
                self._queue("unknown", letter)
        elif letter.asks_to_leave and self._is_known(letter.sender):
            self._queue("leaving", letter)

    def _confirm(self, letter: Letter, confirmation: tokens.Confirmation) -> None:
        topic, address = self._open_topics.get(confirmation.topic_code), letter.sender
        if not topic:
            self._queue("unknown", letter)
        elif self._time - datetime.fromtimestamp(confirmation.stamp // 1000, UTC) > tokens.CONFIRMATION_LIFE:
            self._queue("expired", letter, topic)
        elif not self._subscribers.has_left_since(address, topic, confirmation.stamp):
            name = self._answers.take_name(address, topic)
            if self._subscribers.subscribe(address, topic, confirmation.frequency, after=self._start, name=name):
                self._queue("welcome", letter, topic, confirmation.frequency)

    def _leave(self, token: str, codes: set[str]) -> bool:
        """Returns whether the token is one of ours. Without codes, it ends everything."""
        addresses = [*self._named, *self._subscribers.addresses()]
        if not (address := next((each for each in addresses if self._leave_token(each) == token), None)):
            if any("${" in each for each in self._named):
                self._answers.unclaimed.append((token, sorted(codes)))
            return False
        if not codes:
            self._subscribers.leave(address)
        for topic in {*self._catalogue.topics, *self._subscribers.of(address)} if codes else ():
            if tokens.topic_code(topic) in codes:
                self._subscribers.leave(address, topic)
        return True

    def _queue(
        self, kind: Kind, letter: Letter, topic: str = "", frequency: Frequency = "each", name: str = ""
    ) -> None:
        self._answers.add(Answer(kind, letter.sender, self._time, letter.message_id, topic, frequency, name))

    def _is_known(self, address: str) -> bool:
        return address.lower() in self._named or bool(self._subscribers.of(address))

    def _audience(self) -> Audience:
        audience = Audience(self._catalogue.config, MAIL)
        audience.admit(self._subscribers)
        return audience

    @cached_property
    def _named(self) -> set[str]:
        return set(Audience(self._catalogue.config, MAIL).mailboxes)

    @cached_property
    def _open_topics(self) -> dict[str, str]:
        """By their codes. A section goes by its name as well as its slug."""
        topics = [self._catalogue.topics[name] for name in self._catalogue.open_topics]
        topics = [each for each in topics if each.watch.id not in self._catalogue.removed]
        names = {f"{each.watch.id}#{each.section.name}": each.name for each in topics if each.section}
        names |= {each.name: each.name for each in topics}
        return {tokens.topic_code(name): topic for name, topic in names.items()}


def _may_be_ours(letter: Letter) -> bool:
    has_token = tokens.leave_token_in(letter.subject) or "confirm-" in letter.subject.lower()
    return bool(has_token or letter.may_be_bounce or letter.asks_to_leave)
