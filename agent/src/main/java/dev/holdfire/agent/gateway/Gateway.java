package dev.holdfire.agent.gateway;

import dev.holdfire.agent.boot.Engines;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.Engine;
import dev.holdfire.agent.gateway.host.Listener;
import dev.holdfire.agent.gateway.host.Sessions;
import dev.holdfire.agent.gateway.host.StandardStreams;
import dev.holdfire.agent.gateway.relay.Guarding;
import dev.holdfire.agent.gateway.relay.Relay;
import dev.holdfire.agent.gateway.server.Launcher;
import dev.holdfire.agent.gateway.server.ProcessServer;
import dev.holdfire.agent.gateway.server.UrlClient;
import dev.holdfire.agent.gateway.server.UrlServer;
import dev.holdfire.agent.gateway.wire.Failure;
import dev.holdfire.agent.gateway.wire.Threads;
import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.log.Log;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;

/** Joins a host's side to a server's, and runs until either has ended. */
public final class Gateway {
  /** A host that sends a signal kills the gateway soon after. */
  private static final Duration ON_A_SIGNAL = Duration.ofMillis(500);

  private final Settings settings;
  private final CompletableFuture<Engine> engine = new CompletableFuture<>();
  private final Guarding guarding;
  private volatile Supplier<List<Relay>> relays = List::of;
  private volatile Runnable endSession = () -> {};

  public Gateway(Settings settings, Guarding.Options options) {
    this.settings = settings;
    this.guarding = new Guarding(settings, engine::join, options);
    Runtime.getRuntime().addShutdownHook(AgentThreads.create("mcp-exit", this::exit));
  }

  /** Returns the server's exit code, or 0 if the host has ended the session. */
  public int serveStandardStreams(Launcher launcher) throws Launcher.NotStarted {
    ProcessServer server = launcher.next();
    StandardStreams host = takeStandardStreams();
    Relay relay = new Relay(guarding, server, host, true);
    server.readInto(relay);
    AtomicBoolean hasHostLeft = new AtomicBoolean();
    Threads.run(
        () -> {
          serve(host, relay, () -> hasHostLeft.set(true));
          server.stop();
        });
    int code = server.ended().join();
    boolean wasStopped = hasHostLeft.get() && code > 128;
    if (code != 0 && !wasStopped) {
      Log.error("The server exited with code " + code + ".");
    }
    return wasStopped ? 0 : code;
  }

  public int serveStandardStreams(UrlServer url) {
    UrlClient server = new UrlClient(url);
    StandardStreams host = takeStandardStreams();
    Relay relay = new Relay(guarding, server, host, true);
    server.readInto(relay);
    endSession = server::endSession;
    serve(host, relay, () -> {});
    return 0;
  }

  public void listen(
      ServerSocket socket, List<String> allowedOrigins, Function<Guarding, Sessions> server) {
    Sessions sessions = server.apply(guarding);
    relays = sessions::relays;
    startEngine();
    String host = socket.getInetAddress().getHostAddress();
    Log.info(
        "Listening on http://%s:%d/mcp"
            .formatted(host.contains(":") ? "[" + host + "]" : host, socket.getLocalPort()));
    new Listener(socket, allowedOrigins, sessions).serve();
  }

  private void serve(StandardStreams host, Relay relay, Runnable whenHostLeft) {
    relays = () -> List.of(relay);
    startEngine();
    try {
      host.readInto(relay);
    } catch (RuntimeException | Error fault) {
      Log.fault("The host's messages cannot be read any more", fault);
    }
    whenHostLeft.run();
    relay.windDown();
  }

  /** It starts beside the server, and opens the ledger so that no write has to wait for that. */
  @SuppressWarnings("FutureReturnValueIgnored") // A fault reaches each call that needs the engine.
  private void startEngine() {
    if (settings.mode() != Settings.Mode.OFF) {
      engine.completeAsync(() -> Engines.start(settings), Threads::run).thenAccept(Engine::tidy);
    }
  }

  /** Whatever else would print to standard output goes to standard error from now on. */
  private static StandardStreams takeStandardStreams() {
    System.setOut(System.err);
    return new StandardStreams(
        new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out));
  }

  /** It runs before the engine leaves the ledger, so answers that come meanwhile are recorded. */
  private void exit() {
    List<Relay> all = relays.get();
    all.forEach(Relay::hostLeft);
    Threads.awaitUntil(() -> all.stream().noneMatch(Relay::hasOpenWrites), ON_A_SIGNAL);
    ProcessServer.stopAll(ON_A_SIGNAL);
    // A host that does not read could block this for ever.
    Failure exited = Failure.lost("the gateway has exited");
    Threads.await(
        CompletableFuture.runAsync(() -> all.forEach(relay -> relay.ended(exited)), Threads::run),
        ON_A_SIGNAL);
    endSession.run();
  }
}
