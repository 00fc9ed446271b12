package dev.holdfire.agent.integration.client.http;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;

/** Checks a pooled connection before a write that could not be sent a second time. */
public final class IdleSockets {
  private IdleSockets() {}

  /** Whatever a server says unasked, such as a 408, is its farewell. */
  public static boolean isQuiet(Socket socket) {
    try {
      int timeout = socket.getSoTimeout();
      socket.setSoTimeout(1);
      try {
        int unused = socket.getInputStream().read();
        return false;
      } catch (SocketTimeoutException quiet) {
        socket.setSoTimeout(timeout);
        return true;
      }
    } catch (IOException broken) {
      return false;
    }
  }
}
