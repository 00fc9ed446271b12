package dev.holdfire.agent.integration.trace;

import static net.bytebuddy.matcher.ElementMatchers.isAbstract;
import static net.bytebuddy.matcher.ElementMatchers.isPrivate;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.not;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.integration.trace.TraceAdvice.ChangesFile;
import dev.holdfire.agent.integration.trace.TraceAdvice.Connects;
import dev.holdfire.agent.integration.trace.TraceAdvice.LetsGo;
import dev.holdfire.agent.integration.trace.TraceAdvice.OpensChannel;
import dev.holdfire.agent.integration.trace.TraceAdvice.OpensForRandomAccess;
import dev.holdfire.agent.integration.trace.TraceAdvice.Queues;
import dev.holdfire.agent.integration.trace.TraceAdvice.ReadsFile;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.matcher.ElementMatcher;
import net.bytebuddy.matcher.ElementMatchers;

/**
 * The places where a write can leave a trace. They are in several parts, since a part is checked
 * only when its first class loads.
 */
public final class TraceIntegrations {
  private static final String CHANNELS = "sun.nio.ch.";
  private static final String NETTY_LOOPS = "io.netty.util.concurrent.";

  private TraceIntegrations() {}

  private record Part(String library, List<Hook> hooks) implements Integration {
    @Override
    public IntegrationName name() {
      return IntegrationName.TRACES;
    }

    @Override
    public boolean isAuxiliary() {
      return true;
    }

    @Override
    public Map<String, Hook.Handler> handlers() {
      return TraceAdvice.handlers();
    }
  }

  public static List<Integration> all() {
    List<Integration> all = new ArrayList<>();
    if (!isDropped("files")) {
      all.add(new Part("File I/O", files()));
    }
    if (!isDropped("sockets")) {
      all.add(new Part("Socket I/O", sockets()));
      all.addAll(libraries());
    }
    if (!isDropped("processes")) {
      all.add(new Part("Process", List.of(jdk("java.lang.ProcessImpl", LetsGo.class, "start"))));
    }
    if (!isDropped("queues")) {
      all.add(new Part("BlockingQueue", queues()));
      all.add(
          new Part(
              "Timer", List.of(new Hook.InJdk("java.util.Timer", named("sched"), LetsGo.class))));
    }
    return all;
  }

  /** The chaos suite drops one kind of hook unnoticed, to show that it finds the duplicates. */
  static boolean isDropped(String kind) {
    return kind.equals(System.getProperty("holdfire-test.drop-trace"));
  }

  private static List<Hook> files() {
    List<Hook> hooks =
        new ArrayList<>(
            List.of(
                new Hook.InJdk("java.io.FileOutputStream", named("open"), ChangesFile.class),
                new Hook.InJdk("java.io.FileInputStream", named("open"), ReadsFile.class),
                new Hook.InJdk(
                    "java.io.RandomAccessFile", named("open"), OpensForRandomAccess.class),
                jdk(
                    "java.io.File",
                    ChangesFile.class,
                    "createNewFile createTempFile mkdir renameTo delete"),
                jdk(
                    "sun.nio.fs.UnixSecureDirectoryStream",
                    ChangesFile.class,
                    "newByteChannel move deleteFile deleteDirectory")));
    for (String system : List.of("Unix", "Windows")) {
      String provider = "sun.nio.fs." + system + "FileSystemProvider";
      hooks.add(
          jdk(
              provider,
              OpensChannel.class,
              "newByteChannel newFileChannel newAsynchronousFileChannel"));
      hooks.add(
          jdk(
              provider,
              ChangesFile.class,
              "createDirectory createLink createSymbolicLink copy move implDelete"));
    }
    return hooks;
  }

  private static List<Hook> sockets() {
    List<Hook> hooks =
        new ArrayList<>(
            List.of(
                jdk("java.net.Socket$SocketOutputStream", LetsGo.class, "write"),
                new Hook.InJdk(
                    "java.net.Socket", named("connect").and(takesArguments(2)), Connects.class),
                jdk(CHANNELS + "SocketChannelImpl", LetsGo.class, "write blockingWriteFully"),
                jdk(CHANNELS + "SocketChannelImpl", Connects.class, "connect"),
                jdk(CHANNELS + "DatagramChannelImpl", LetsGo.class, "write send blockingSend"),
                jdk(CHANNELS + "AsynchronousSocketChannelImpl", LetsGo.class, "write")));
    // Whoever wakes a selector has left something for its thread to send.
    for (String kind : List.of("EPoll", "KQueue", "Poll", "WEPoll", "Windows")) {
      hooks.add(jdk(CHANNELS + kind + "SelectorImpl", LetsGo.class, "wakeup"));
    }
    hooks.add(jdk(CHANNELS + "FileChannelImpl", LetsGo.class, "transferTo"));
    hooks.add(
        jdk("jdk.internal.net.http.websocket.WebSocketImpl", LetsGo.class, "sendText sendBinary"));
    return hooks;
  }

  /** These have queues of their own, or write to sockets in native code. */
  private static List<Part> libraries() {
    return List.of(
        new Part(
            "Netty",
            List.of(
                library("io.netty.channel.AbstractChannelHandlerContext", "write writeAndFlush"),
                library(NETTY_LOOPS + "SingleThreadEventExecutor", "execute lazyExecute"),
                library(
                    NETTY_LOOPS + "AbstractScheduledEventExecutor",
                    "schedule scheduleAtFixedRate scheduleWithFixedDelay"),
                library("io.netty.util.HashedWheelTimer", "newTimeout"))),
        new Part(
            "Reactor Netty's TCP, UDP or WebSocket client",
            List.of(
                library("reactor.netty.tcp.TcpClient", "connect"),
                library("reactor.netty.udp.UdpClient", "connect"),
                library("reactor.netty.http.client.WebsocketFinalizer", "connect"))),
        part("OkHttp's WebSocket", "okhttp3.internal.ws.RealWebSocket", "send"),
        part(
            "Kafka's producer",
            "org.apache.kafka.clients.producer.KafkaProducer",
            "send commitTransaction"),
        part("JBoss Threads", "org.jboss.threads.EnhancedQueueExecutor", "execute"),
        part("Jetty's pool", "org.eclipse.jetty.util.thread.QueuedThreadPool", "execute"));
  }

  private static Part part(String library, String type, String methods) {
    return new Part(library, List.of(library(type, methods)));
  }

  private static List<Hook> queues() {
    List<Hook> hooks = new ArrayList<>();
    for (String queue :
        List.of(
            "ArrayBlockingQueue",
            "LinkedBlockingQueue",
            "LinkedBlockingDeque",
            "LinkedTransferQueue",
            "PriorityBlockingQueue",
            "SynchronousQueue",
            "DelayQueue")) {
      hooks.add(
          jdk(
              "java.util.concurrent." + queue,
              Queues.class,
              "add addAll put offer transfer tryTransfer putFirst putLast offerFirst offerLast"));
    }
    return hooks;
  }

  private static Hook jdk(String type, Class<?> advice, String methods) {
    return new Hook.InJdk(type, callable(methods), advice);
  }

  private static Hook library(String type, String methods) {
    return new Hook.Around(type, callable(methods), MessageAdvice.class);
  }

  private static ElementMatcher<? super MethodDescription> callable(String names) {
    return ElementMatchers.<MethodDescription>namedOneOf(names.split(" ", -1))
        .and(not(isPrivate()))
        .and(not(isAbstract()));
  }
}
