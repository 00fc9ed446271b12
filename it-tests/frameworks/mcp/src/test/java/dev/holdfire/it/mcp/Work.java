package dev.holdfire.it.mcp;

import io.modelcontextprotocol.spec.McpError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** What every tool of the test servers does: it notes its title in a file, and acts on its end. */
record Work(Path file) {
  static final String HANGS = " hangs";
  static final String WAITS = " waits";
  static final String LOSES = " loses";

  /** These begin a title. The first two are followed by a URL, and no title is noted. */
  static final String POSTS = "POST ";

  static final String GETS = "GET ";
  static final String WANTS_SIGN_IN = "sign in ";

  private static final String RELEASED = "released ";

  static final List<Hinted> TOOLS =
      List.of(new Hinted("write", false), new Hinted("read", true), new Hinted("plain", null));
  static final Map<String, Object> SCHEMA = Map.of("type", "object");

  record Hinted(String name, Boolean readOnly) {}

  String on(Map<String, Object> arguments) {
    String title = (String) arguments.get("title");
    try {
      if (title.startsWith(WANTS_SIGN_IN)) {
        throw McpError.builder(-32042).message("Sign in first").build();
      } else if (title.startsWith(POSTS) || title.startsWith(GETS)) {
        request(title.split(" ", 3));
      } else {
        Files.writeString(file, title + "\n", StandardOpenOption.APPEND);
      }
      if (title.endsWith(HANGS)) {
        new CountDownLatch(1).await();
      }
      while (title.endsWith(WAITS) && count(RELEASED + title) == 0) {
        LockSupport.parkNanos(5_000_000);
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

  private static void request(String[] methodAndUrl) throws IOException {
    var connection = (HttpURLConnection) URI.create(methodAndUrl[1]).toURL().openConnection();
    connection.setRequestMethod(methodAndUrl[0]);
    connection.getInputStream().close();
  }

  /**
   * Lets the calls with this title end. An interrupt does not, as it would not end a socket's read.
   */
  void release(String title) throws IOException {
    Files.writeString(file, RELEASED + title + "\n", StandardOpenOption.APPEND);
  }

  long count(String title) {
    try {
      return Files.readAllLines(file).stream().filter(title::equals).count();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
