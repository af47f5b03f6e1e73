// Some peers listen on every interface. Loaded first, this keeps their TCP servers to loopback.
const { Server } = require("node:net");

const listen = Server.prototype.listen;
Server.prototype.listen = function (...given) {
  const callback = given.find((each) => typeof each === "function");
  const port = typeof given[0] === "object" ? given[0].port : given[0];
  // The form without a look-up, so that address() answers at once, as it does with no host.
  const handle = require("node:net")._createServerHandle("127.0.0.1", Number(port) || 0, 4);
  return listen.call(this, handle, callback);
};
