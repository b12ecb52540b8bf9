// Every error in the reader's language, with what to do about it on this page.

import { t } from "./words.js";

const WORDS = {
  unreachable: () => t("The server cannot be reached. Check the connection and try again."),
  turn_open: () => t("The last turn has not ended. Wait for it or stop it, then send this."),
  sent_before: () =>
    t("An earlier form of this message was already sent. Send this only if you want both."),
  went_on: () => t("The conversation has gone on since. Send a new message instead."),
};

// The call is no longer waiting.
const LATE = {
  already_approve: () => t("Your decision came too late: the call had already been approved."),
  already_deny: () => t("Your decision came too late: the call had already been denied."),
  already_result: () => t("Your decision came too late: someone had already given its result."),
  call_closed: () => t("Your decision came too late: the run had ended without this call."),
};

/** An error with a `code`, and the `status` of the server's answer if it gave one. */
export class Problem extends Error {
  constructor({ code, status, message, values = {} }) {
    super((WORDS[code] ?? LATE[code])?.(values) ?? message ?? t("The server answered {}.", status));
    Object.assign(this, { code, status, late: code in LATE });
  }
}
