// Gives the guard of docs/forms.md to those of Django's admin forms whose templates have no block to put it in.
const guard = document.getElementById("form-guard").content;

for (const form of document.querySelectorAll("form[method=post]")) {
  if (!form.elements.learner) form.append(guard.cloneNode(true));
}
