package dev.holdfire.it.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Ports for servers that cannot choose their own. */
public final class Ports {
  private Ports() {}

  /**
   * A free loopback port. A closed connection lingers on it, so for about a minute the system gives
   * it to nobody else, while a server that asks for it by number gets it.
   */
  public static int reserve() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket listener = new ServerSocket(0, 1, loopback);
        Socket client = new Socket(loopback, listener.getLocalPort())) {
      // The side that closes first is the one that lingers.
      listener.accept().close();
      return client.getPort();
    }
  }
}
