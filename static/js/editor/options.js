// The buttons that choose what the picture shows. The server lists them, and says which are on.

import { alertUser, loginLink } from "./alerts.js";
import { isOn, on, redraw } from "./store.js";
import { changeView, setOption } from "./view.js";

async function flipAndRedraw(flip) {
  flip();
  const answer = await redraw();
  if (answer.state) return;
  flip();
  alertUser("error", answer.reason, loginLink(answer));
}

export const fold = (id) =>
  flipAndRedraw(() => changeView((query) => (query.has("fold", id) ? query.delete("fold", id) : query.append("fold", id))));

for (const button of document.querySelectorAll("[data-option]")) {
  const { option } = button.dataset;
  on("state", () => (button.ariaPressed = isOn(option)));
  button.addEventListener("click", () => {
    if (option === "unfolded" && !isOn(option)) changeView((query) => query.delete("fold"));
    if (option === "ud" && !isOn(option) && !isOn("arcs")) setOption("arcs", true); // UD is a style of arcs
    flipAndRedraw(() => {
      button.ariaPressed = button.ariaPressed !== "true";
      setOption(option, button.ariaPressed === "true");
    });
  });
}
