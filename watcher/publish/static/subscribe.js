// Keeps the Subscribe link in step with the form. Without scripts, the link asks for every change.
{
  const form = document.getElementById("subscribe");
  const { name, frequency, snippet } = form.elements;
  const button = form.querySelector(".mail-button");

  const compose = () => {
    const subject = `${form.dataset.subject} ${frequency.value}`;
    const body = `Name: ${name.value.trim()}\r\n\r\nSend this mail as it is. You will be asked to confirm.\r\n`;
    button.href = `${form.dataset.mailto}?subject=${encodeURIComponent(subject)}&body=${encodeURIComponent(body)}`;
    form.querySelector(".mail-subject").textContent = subject;
  };

  const link = document.createElement("a");
  link.href = new URL("#subscribe", location.href);
  link.textContent = "Get a mail when this page changes";
  snippet.value = link.outerHTML;
  snippet.addEventListener("focus", () => snippet.select());

  form.addEventListener("input", compose);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    button.click();
  });
  form.querySelectorAll("[hidden]").forEach((element) => (element.hidden = false));
  compose();
}
