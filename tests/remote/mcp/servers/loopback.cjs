// Preloaded into Node: the npm servers have no option for their host, and would listen on all.
// listen() with a host binds a tick later than they expect, so this changes the step beneath it.
const { Server } = require("node:net");
const bind = Server.prototype._listen2;

Server.prototype._listen2 = function (_address, port, _family, ...rest) {
  return bind.call(this, "127.0.0.1", port, 4, ...rest);
};
