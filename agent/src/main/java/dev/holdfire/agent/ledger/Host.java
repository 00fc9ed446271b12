package dev.holdfire.agent.ledger;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** This process, as an operator would look for it. */
public final class Host {
  public static final String NAME = name();
  public static final long PID = ProcessHandle.current().pid();

  private Host() {}

  /** The JDK's way comes last: it asks a name server, which may take seconds. */
  private static String name() {
    try {
      Path linux = Path.of("/proc/sys/kernel/hostname");
      if (Files.isReadable(linux)) {
        return Files.readAllLines(linux).get(0);
      }
      String windows = System.getenv("COMPUTERNAME");
      return windows != null ? windows : InetAddress.getLocalHost().getHostName();
    } catch (IOException | RuntimeException unnamed) {
      return "unknown";
    }
  }
}
