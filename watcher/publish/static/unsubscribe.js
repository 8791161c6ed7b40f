// The link's fragment, which no server sees, holds the reader's token and watches as compressed JSON.
{
  // Mail programs cut long subjects, so more codes than this go in the body.
  const CODES_IN_SUBJECT = 10;
  const form = document.getElementById("unsubscribe");

  const readFragment = () => {
    const packed = atob(location.hash.slice(1).replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(packed, (character) => character.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  };

  const mailto = (subject, body) =>
    `${form.dataset.mailto}?subject=${encodeURIComponent(subject)}&body=${encodeURIComponent(body)}`;

  const compose = (token) => {
    const codes = [...form.querySelectorAll(":checked")].map((box) => `stop-${box.value}`);
    const [inSubject, inBody] = codes.length > CODES_IN_SUBJECT ? [[], codes] : [codes, []];
    const subject = ["Unsubscribe", token, ...inSubject].join(" ");
    const some = document.getElementById("some");
    if (codes.length) some.href = mailto(subject, ["Send this mail as it is.", ...inBody].join("\r\n"));
    else some.removeAttribute("href");
    form.querySelector(".mail-subject").textContent = subject;
    form.querySelector(".mail-body").textContent = inBody.length ? `and the text:\n${inBody.join("\n")}` : "";
  };

  const show = ([token, watches, more]) => {
    for (const [code, title, frequency] of watches) {
      const choice = form.querySelector("template").content.cloneNode(true);
      choice.querySelector("input").value = code;
      choice.querySelector("span").textContent = title;
      choice.querySelector("small").textContent = frequency;
      form.querySelector("fieldset").append(choice);
    }
    document.querySelector("#more span").textContent = more;
    document.getElementById("more").hidden = !more;
    document.getElementById("all").href = mailto(`Unsubscribe ${token}`, "Send this mail as it is.");
    form.addEventListener("input", () => compose(token));
    compose(token);
    form.hidden = false;
    document.getElementById("no-link").hidden = true;
  };

  addEventListener("hashchange", () => location.reload());
  // A link that was cut short leaves the page's own explanation in view.
  Promise.resolve().then(readFragment).then(show, () => {});
}
