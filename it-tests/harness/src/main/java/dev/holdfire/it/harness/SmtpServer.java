package dev.holdfire.it.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** A loopback mail server that a script can make fail at any step. It offers BDAT too. */
public final class SmtpServer implements AutoCloseable {
  /** In place of a reply: the connection is closed. */
  public static final String HANG_UP = "hang up";

  /** In place of a reply: the connection is reset. */
  public static final String RESET = "reset";

  /** In place of a reply: nothing is said until the client leaves. */
  public static final String SILENCE = "silence";

  private final ServerSocket listener;
  private final Faults faults;
  private final Queue<String> delivered = new ConcurrentLinkedQueue<>();
  private final Set<Socket> open = ConcurrentHashMap.newKeySet();

  /** {@code CHUNK} is a BDAT that is not the last, and {@code OTHER} is NOOP, RSET and the like. */
  public enum Step {
    GREETING,
    EHLO,
    MAIL,
    RCPT,
    DATA,
    CHUNK,
    END,
    QUIT,
    OTHER
  }

  public interface Faults {
    /**
     * Gives a reply such as "451 Later", one of the server's constants, or null for the usual
     * reply. The server hangs up after a 421. At {@code END} it delivers the message unless the
     * reply is a 4xx or 5xx.
     *
     * @param text the whole message at {@code END}, else the command
     */
    @Nullable String at(Step step, String text);
  }

  public SmtpServer(Faults faults) {
    this.faults = faults;
    try {
      listener = new ServerSocket(0, 512, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    inBackground(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Jakarta Mail's settings for a loopback port, with which it looks up no host's name. */
  public static Properties clientSettings(int port) {
    Properties settings = new Properties();
    settings.setProperty("mail.smtp.host", "127.0.0.1");
    settings.setProperty("mail.smtp.port", Integer.toString(port));
    settings.setProperty("mail.smtp.localhost", "localhost");
    settings.setProperty("mail.from", "shop@example.test");
    return settings;
  }

  /** The messages that it has taken, with their headers. */
  public List<String> delivered() {
    return List.copyOf(delivered);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket connection : open) {
      connection.close();
    }
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "smtp-server");
    thread.setDaemon(true);
    thread.start();
  }

  private void accept() {
    try {
      while (true) {
        Socket connection = listener.accept();
        open.add(connection);
        inBackground(() -> serve(connection));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void serve(Socket connection) {
    try (connection) {
      new Session(connection).run();
    } catch (IOException ended) {
      // The client has left, or the script has hung up.
    } finally {
      open.remove(connection);
    }
  }

  private final class Session {
    private final Socket connection;
    private final BufferedReader in;
    private final StringBuilder message = new StringBuilder();

    Session(Socket connection) throws IOException {
      this.connection = connection;
      this.in = new BufferedReader(new InputStreamReader(connection.getInputStream(), ISO_8859_1));
    }

    void run() throws IOException {
      reply(Step.GREETING, "", "220 Ready");
      while (true) {
        String command = readLine();
        switch (command.split(" ", 2)[0]) {
          case "EHLO" -> reply(Step.EHLO, command, "250-localhost\r\n250 CHUNKING");
          case "MAIL" -> {
            message.setLength(0);
            reply(Step.MAIL, command, "250 OK");
          }
          case "RCPT" -> reply(Step.RCPT, command, "250 OK");
          case "DATA" -> readData();
          case "BDAT" -> readChunk(command);
          case "QUIT" -> reply(Step.QUIT, command, "221 Bye");
          default -> reply(Step.OTHER, command, "250 OK");
        }
      }
    }

    private void readData() throws IOException {
      if (reply(Step.DATA, "DATA", "354 Go on").startsWith("354")) {
        for (String line = readLine(); !line.equals("."); line = readLine()) {
          message.append(line).append("\r\n");
        }
        reply(Step.END, message.toString(), "250 Queued");
      }
    }

    private void readChunk(String command) throws IOException {
      for (int left = Integer.parseInt(command.split(" ", 3)[1]); left > 0; left--) {
        int next = in.read();
        if (next < 0) {
          throw new EOFException();
        }
        message.append((char) next);
      }
      boolean isLast = command.endsWith(" LAST");
      reply(isLast ? Step.END : Step.CHUNK, isLast ? message.toString() : command, "250 OK");
    }

    private String reply(Step step, String text, String usual) throws IOException {
      String fault = faults.at(step, text);
      String reply = fault != null ? fault : usual;
      if (step == Step.END && !reply.startsWith("4") && !reply.startsWith("5")) {
        delivered.add(text);
      }
      switch (reply) {
        case SILENCE -> in.skip(Long.MAX_VALUE);
        case RESET -> connection.setSoLinger(true, 0);
        case HANG_UP -> {}
        default -> connection.getOutputStream().write((reply + "\r\n").getBytes(ISO_8859_1));
      }
      if (List.of(SILENCE, RESET, HANG_UP).contains(reply) || reply.startsWith("421")) {
        throw new EOFException();
      }
      return reply;
    }

    private String readLine() throws IOException {
      String line = in.readLine();
      if (line == null) {
        throw new EOFException();
      }
      return line;
    }
  }
}
