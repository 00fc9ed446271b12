package dev.holdfire.it.gateway;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Runs the scripts in {@code peers}, on what {@code peers/install} has installed. */
final class Peers implements AutoCloseable {
  private final Path folder;
  private final Path installed;
  private final List<Process> running = new ArrayList<>();

  /** Node.js looks for packages beside a script, so the scripts are copied into the folder. */
  Peers(Path folder) throws IOException {
    String cache =
        System.getenv().getOrDefault("XDG_CACHE_HOME", System.getenv("HOME") + "/.cache");
    this.folder = folder;
    this.installed =
        Path.of(System.getenv().getOrDefault("GATEWAY_PEERS", cache + "/holdfire/gateway-peers"));
    assertThat(installed.resolve("node_modules"))
        .as("what it-tests/gateway/peers/install installs")
        .exists();
    Files.createSymbolicLink(folder.resolve("node_modules"), installed.resolve("node_modules"));
    try (Stream<Path> scripts = Files.list(Path.of("peers"))) {
      for (Path script : scripts.toList()) {
        Files.copy(script, folder.resolve(script.getFileName()));
      }
    }
  }

  static List<String> joined(List<String> first, List<String> then) {
    return Stream.concat(first.stream(), then.stream()).toList();
  }

  List<String> node(String... arguments) {
    return joined(List.of(installed.resolve("nodejs/bin/node").toString()), List.of(arguments));
  }

  /** The program of one of the protocol's own packages. */
  List<String> reference(String name, String... arguments) {
    return joined(
        node("node_modules/@modelcontextprotocol/" + name + "/dist/index.js"), List.of(arguments));
  }

  List<String> python(String environment, String script) {
    return List.of(installed.resolve(environment + "/bin/python").toString(), script);
  }

  List<String> gateway(List<String> arguments) {
    return GatewayProcess.command(Jvm.on(Jdk.current()), folder, arguments).command();
  }

  List<String> guarded(List<String> server) {
    return gateway(joined(List.of("--"), server));
  }

  /** Runs it to its end, and gives each line of its output as JSON. */
  List<JsonNode> run(List<String> command) throws IOException, InterruptedException {
    Path out = Files.createTempFile(folder, "peer", ".out");
    assertThat(exitCodeOf(command, out)).as(errors()).isZero();
    return Pipe.JSON.readerFor(JsonNode.class).<JsonNode>readValues(out.toFile()).readAll();
  }

  int exitCodeOf(List<String> command, Path out) throws IOException, InterruptedException {
    Process process = start(builder(command).redirectOutput(out.toFile()));
    assertThat(process.waitFor(180, SECONDS)).as(errors()).isTrue();
    return process.exitValue();
  }

  /** Starts a server, and gives the URL that it prints. */
  String serve(List<String> command) throws IOException, InterruptedException {
    Process server = start(builder(command).redirectErrorStream(true));
    Pipe output = new Pipe(server.getInputStream(), server.getOutputStream());
    for (String line = output.nextLine(); !line.isEmpty(); line = output.nextLine()) {
      if (line.contains("http://")) {
        return line.substring(line.indexOf("http://"));
      }
    }
    throw new AssertionError(command + " has ended");
  }

  @Override
  public void close() throws IOException {
    running.forEach(process -> process.toHandle().destroy());
    running.forEach(process -> process.onExit().join());
    assertThat(errors()).doesNotContain("A peer tried to reach");
  }

  private Process start(ProcessBuilder builder) throws IOException {
    Process process = builder.start();
    running.add(process);
    return process;
  }

  /** With none of the developer's keys, proxies or tracing. */
  private ProcessBuilder builder(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder
        .environment()
        .putAll(
            Map.of(
                "HOME",
                folder.toString(),
                "NODE_OPTIONS",
                "--import " + folder.resolve("loopback_only.mjs").toUri(),
                "LANGSMITH_TRACING",
                "false",
                "DO_NOT_TRACK",
                "1"));
    return builder.redirectError(
        ProcessBuilder.Redirect.appendTo(folder.resolve("errors").toFile()));
  }

  private String errors() throws IOException {
    Path errors = folder.resolve("errors");
    return Files.exists(errors) ? Files.readString(errors) : "";
  }
}
