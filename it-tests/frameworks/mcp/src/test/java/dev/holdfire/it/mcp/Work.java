package dev.holdfire.it.mcp;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** What every tool of the test servers does: it notes its title in a file, and acts on its end. */
record Work(Path file) {
  static final String HANGS = " hangs";
  static final String LOSES = " loses";

  static final List<Hinted> TOOLS =
      List.of(new Hinted("write", false), new Hinted("read", true), new Hinted("plain", null));
  static final Map<String, Object> SCHEMA = Map.of("type", "object");

  record Hinted(String name, Boolean readOnly) {}

  String on(Map<String, Object> arguments) {
    String title = (String) arguments.get("title");
    try {
      Files.writeString(file, title + "\n", StandardOpenOption.APPEND);
      if (title.endsWith(HANGS)) {
        new CountDownLatch(1).await();
      }
      if (title.endsWith(LOSES)) {
        throw new SocketTimeoutException("the far side did not answer");
      }
      return "accepted";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  long count(String title) {
    try {
      return Files.readAllLines(file).stream().filter(title::equals).count();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
