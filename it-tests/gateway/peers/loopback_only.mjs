// Ends a Node.js process that opens a connection to anything but loopback. NODE_OPTIONS loads it.
import net from "node:net";

const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (...given) {
  const [first, second] = Array.isArray(given[0]) ? given[0] : given;
  const host = typeof first === "object" ? first.host : second;
  if (typeof host === "string" && !["localhost", "127.0.0.1", "::1"].includes(host)) {
    console.error(`A peer tried to reach ${host}.`);
    process.exit(70);
  }
  return connect.apply(this, given);
};
