package dev.holdfire.it.mcp;

import dev.holdfire.it.harness.Jdk;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpClientTransport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;

/** A JVM that serves the tools in every form over HTTP, or over its standard streams. */
final class ServerProcess implements AutoCloseable {
  static final String STDIO = "stdio";
  static final String MODERN_STDIO = "modern-stdio";

  final Work work;
  private final Process process;
  private final String port;

  ServerProcess(List<String> agent) {
    try {
      work = newWork();
      process =
          new ProcessBuilder(command(agent, work, "http"))
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      port = Objects.requireNonNull(process.inputReader().readLine(), "The server did not start");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Work newWork() throws IOException {
    Path file = Files.createTempFile("holdfire-mcp", ".log");
    file.toFile().deleteOnExit();
    return new Work(file);
  }

  static McpClientTransport overStdio(List<String> agent, Work work) {
    return new StdioClientTransport(
        parameters(agent, work, STDIO).build(), McpJsonDefaults.getMapper());
  }

  static ServerParameters.Builder parameters(List<String> agent, Work work, String transport) {
    List<String> command = command(agent, work, transport);
    return ServerParameters.builder(command.get(0)).args(command.subList(1, command.size()));
  }

  String baseUrl() {
    return "http://127.0.0.1:" + port;
  }

  String url(String form) {
    return baseUrl() + "/" + form + "/mcp";
  }

  McpClientTransport transport(String form) {
    return HttpClientStreamableHttpTransport.builder(baseUrl())
        .endpoint("/" + form + "/mcp")
        .build();
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }

  static List<String> command(List<String> agent, Work work, String transport) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Jdk.current().home().resolve("bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC"));
    command.addAll(agent);
    command.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            ServerProcess.class.getName(),
            transport,
            work.file().toString()));
    return command;
  }

  public static void main(String[] arguments) throws IOException, LifecycleException {
    var unused =
        ProcessHandle.current()
            .parent()
            .orElseThrow()
            .onExit()
            .thenRun(() -> Runtime.getRuntime().halt(0));
    Work work = new Work(Path.of(arguments[1]));
    ClassicServers classic = new ClassicServers(work);
    if (arguments[0].equals(STDIO)) {
      classic.serveStdio();
      return;
    }
    if (arguments[0].equals(MODERN_STDIO)) {
      new ModernServer(work).serveStdio();
      return;
    }
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(Files.createTempDirectory(Path.of("target"), "tomcat").toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    // The SDK's servlet may complete a response twice, which would cut off the next user of it.
    tomcat.getConnector().setProperty("maxKeepAliveRequests", "1");
    tomcat.getConnector().setProperty("processorCache", "0");
    Map.of(
            "sync",
            new BlockingPosts(classic.sync()),
            "async",
            new BlockingPosts(classic.async()),
            "sse",
            classic.sse(),
            "stateless",
            classic.stateless(),
            "modern",
            new ModernServer(work).servlet())
        .forEach(
            (form, servlet) -> {
              Context context = tomcat.addContext("/" + form, null);
              Tomcat.addServlet(context, form, servlet).setAsyncSupported(true);
              context.addServletMappingDecoded("/*", form);
            });
    tomcat.start();
    System.out.println(tomcat.getConnector().getLocalPort());
    System.in.read();
    Runtime.getRuntime().halt(0);
  }
}
