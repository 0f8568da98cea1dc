import type { Server } from "node:http";
import type { AddressInfo } from "node:net";

/** Listens on a free loopback port, and returns it. */
export function listen(server: Server): Promise<number> {
  return new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve((server.address() as AddressInfo).port)));
}

export function shut(server: Server): void {
  server.close();
  server.closeAllConnections();
}
