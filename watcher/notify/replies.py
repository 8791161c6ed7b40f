"""The words of our answers to mail."""

from urllib.parse import quote

from watcher.notify import tokens
from watcher.notify.answers import Answer
from watcher.notify.audience import Reader
from watcher.notify.layout import block
from watcher.notify.mail import Mailer
from watcher.notify.settings import sender
from watcher.notify.store import Subscribers
from watcher.notify.topics import Catalogue
from watcher.text import one_line

_WHEN = {
    "each": "a mail whenever a change is found",
    "daily": "a digest in the morning, when something has changed",
    "weekly": "a digest on Monday morning, when something has changed",
}


def send_answer(
    mailer: Mailer, catalogue: Catalogue, subscribers: Subscribers, answer: Answer, reader: Reader | None
) -> bool:
    """Returns false if the answer has lost its point while it waited."""
    reader = reader if reader and (reader.frequencies or reader.hears_failures) else None
    is_void = {"leaving": not reader, "welcome": not (reader and answer.topic in reader.frequencies)}.get(answer.kind)
    if is_void or (answer.topic and answer.topic not in catalogue.open_topics):
        return False
    title = one_line(catalogue.title(answer.topic), 60) if answer.topic else ""
    page = catalogue.page_of(answer.topic)
    action = {"Its history": page}
    subject = ""
    match answer.kind:
        case "confirm":
            asked = tokens.Confirmation(answer.frequency, tokens.topic_code(answer.topic), subscribers.stamp)
            token = tokens.confirm_token(subscribers.key, answer.address, asked)
            heading, subject = "Confirm your subscription", f"Confirm your subscription to {title} [{token}]"
            paragraphs = [
                f"To follow “{title}”, reply to this mail and leave its subject as it is. "
                f"You will get {_WHEN[answer.frequency]}.",
                f"Reply from this address, within {tokens.CONFIRMATION_LIFE.days} days. "
                "If you did not ask for this, do nothing: you are not subscribed.",
            ]
            mailbox = quote(sender(catalogue.config)[1], safe="@")
            action = {"Confirm by mail": f"mailto:{mailbox}?subject={quote(f'Confirm [{token}]')}"}
        case "welcome":
            heading = f"You now follow {title}"
            paragraphs = [f"From now on you get {_WHEN[answer.frequency]}."]
        case "expired":
            heading = "Your confirmation came too late"
            paragraphs = [f"To follow “{title}”, please ask again."]
            action = {"Subscribe": page and f"{page}#subscribe"}
        case "unknown":
            heading = "There is no such page to follow"
            paragraphs = ["Find the page on our site, and use the form there."]
            action = {"Pages that you can follow": catalogue.site}
        case "leaving":
            heading = "How to unsubscribe"
            paragraphs = ["Anyone can write in your name, so nothing has changed yet. Use one of the links below."]
    action = {label: url for label, url in action.items() if url}
    blocks = [
        block("letter", title=heading, paragraphs=paragraphs, action=action),
        mailer.footer(answer.address, reader),
    ]
    facts = [answer.kind, answer.topic, answer.frequency, answer.in_reply_to, str(answer.asked), subject]
    mailer.send(answer.address, subject or heading, blocks, facts, answers=answer.in_reply_to)
    return True
