package dev.holdfire.it.deliveries;

import static java.util.Map.entry;

import dev.holdfire.it.harness.Ports;
import dev.holdfire.it.harness.SharedServer;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;

/** Starts RabbitMQ once for the build, with a port mapper of its own, on free loopback ports. */
final class RabbitMq implements BeforeAllCallback {
  /** Debian's script on the path would switch to the system's user and folders. */
  private static final String SERVER =
      System.getenv().getOrDefault("RABBITMQ_SERVER", "/usr/lib/rabbitmq/bin/rabbitmq-server");

  private static final String HOST = "127.0.0.1";

  /** Apart, so that only forks connect. */
  static final class Client {
    static final CachingConnectionFactory CONNECTIONS =
        new CachingConnectionFactory(HOST, Integer.parseInt(SharedServer.addressOf("rabbitmq")));

    private Client() {}
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    SharedServer.startOnce(context, "rabbitmq", RabbitMq::start);
  }

  private static SharedServer start() throws IOException {
    Path home = Files.createTempDirectory(Path.of("target"), "rabbitmq").toAbsolutePath();
    String port = String.valueOf(Ports.reserve());
    String mapperPort = String.valueOf(Ports.reserve());
    ProcessBuilder server = new ProcessBuilder(SERVER);
    server
        .environment()
        .putAll(
            Map.ofEntries(
                entry("HOME", home.toString()),
                entry("ERL_EPMD_ADDRESS", HOST),
                entry("ERL_EPMD_PORT", mapperPort),
                entry(
                    "ERL_AFLAGS",
                    "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1} +S 1 +sbwt none +sbwtdcpu none +sbwtdio none"),
                entry("RABBITMQ_NODENAME", "deliveries@localhost"),
                entry("RABBITMQ_NODE_IP_ADDRESS", HOST),
                entry("RABBITMQ_NODE_PORT", port),
                entry("RABBITMQ_DIST_PORT", String.valueOf(Ports.reserve())),
                entry("RABBITMQ_CONF_ENV_FILE", home + "/none"),
                entry("RABBITMQ_CONFIG_FILE", home + "/none"),
                entry("RABBITMQ_ENABLED_PLUGINS_FILE", home + "/none"),
                entry("RABBITMQ_MNESIA_BASE", home.toString()),
                entry("RABBITMQ_LOG_BASE", home.toString())));
    List<Process> started = new CopyOnWriteArrayList<>();
    Runnable stop = () -> started.forEach(RabbitMq::kill);
    Runtime.getRuntime().addShutdownHook(new Thread(stop));
    started.add(launch(new ProcessBuilder("epmd", "-address", HOST, "-port", mapperPort), home));
    awaitPort(mapperPort, started.get(0), home);
    started.add(launch(server, home));
    awaitPort(port, started.get(1), home);
    return new SharedServer(stop::run, port);
  }

  private static Process launch(ProcessBuilder program, Path home) throws IOException {
    return program
        .redirectErrorStream(true)
        .redirectOutput(Redirect.appendTo(home.resolve("output").toFile()))
        .start();
  }

  private static void awaitPort(String port, Process server, Path home) {
    long deadline = System.nanoTime() + Duration.ofMinutes(5).toNanos();
    while (server.isAlive() && System.nanoTime() - deadline < 0) {
      try {
        new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(port)).close();
        return;
      } catch (IOException notYet) {
        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
      }
    }
    throw new IllegalStateException("RabbitMQ did not start: see " + home);
  }

  private static void kill(Process server) {
    server.descendants().forEach(ProcessHandle::destroyForcibly);
    server.destroyForcibly();
  }
}
