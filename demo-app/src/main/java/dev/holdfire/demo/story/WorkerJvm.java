package dev.holdfire.demo.story;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.holdfire.demo.app.EmailTools;
import dev.holdfire.demo.app.HelpDeskClient;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A worker in a JVM of its own, which emails a customer for each POST. It reads no header. */
final class WorkerJvm implements AutoCloseable {
  private final Process process;

  enum Fate {
    DIES_AFTER_ITS_WRITE,
    ANSWERS
  }

  /** It gets this JVM's options and environment, and so the same agent and ledger, if any. */
  WorkerJvm(URI helpDesk, Fate fate) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), WorkerJvm.class.getName()));
    command.addAll(List.of(helpDesk.toString(), fate.name()));
    process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
  }

  /** Waits until it listens. */
  URI address() throws IOException {
    String port = process.inputReader().readLine();
    return URI.create(
        "http://127.0.0.1:" + Objects.requireNonNull(port, "No worker started") + "/");
  }

  /** Lets it exit in good order, so that its spans are exported. */
  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }

  /** Takes the help desk's address and the worker's fate, and serves until its input ends. */
  public static void main(String[] arguments) throws IOException {
    HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    EmailTools tools = new EmailTools(new HelpDeskClient(http, URI.create(arguments[0])));
    Fate fate = Fate.valueOf(arguments[1]);
    InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    HttpServer server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
    server.createContext("/subtasks", exchange -> serve(exchange, tools, fate));
    server.start();
    System.out.println(server.getAddress().getPort());
    System.in.readAllBytes();
    System.exit(0);
  }

  private static void serve(HttpExchange exchange, EmailTools tools, Fate fate) throws IOException {
    String customer = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    byte[] report = tools.sendEmail(customer, "Your parcel has shipped.").getBytes(UTF_8);
    if (fate == Fate.DIES_AFTER_ITS_WRITE) {
      Runtime.getRuntime().halt(1);
    }
    exchange.sendResponseHeaders(200, report.length);
    exchange.getResponseBody().write(report);
    exchange.close();
  }
}
