// The sentence page. The server draws and decides; these modules select, ask and send.

import "./focus.js";
import "./inspector.js";
import "./keyboard.js";
import "./labels.js";
import "./panel.js";
import "./pointer.js";
import "./saving.js";
import "./text.js";
import { byId } from "../dom.js";
import * as outbox from "./outbox.js";
import { call, config } from "./server.js";
import { stage } from "./stage.js";
import { editable, show } from "./store.js";
import { view } from "./view.js";

const RENEW_CLAIM_MS = 4 * 60_000;

async function claim() {
  const { other } = await call("claim", { body: {} });
  byId("holder").hidden = !other;
  byId("holder").textContent = `${other} has this open too`;
}

const first = JSON.parse(config.state);
show(first, [view().get("node"), config.matched, ...first.failing, ...first.unsure]);
stage.focus();
outbox.send();

if (editable) {
  claim();
  setInterval(() => document.hidden || claim(), RENEW_CLAIM_MS);
}
