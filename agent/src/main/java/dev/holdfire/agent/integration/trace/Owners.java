package dev.holdfire.agent.integration.trace;

import static dev.holdfire.agent.integration.trace.Owner.APPLICATION;
import static dev.holdfire.agent.integration.trace.Owner.CALLER;
import static dev.holdfire.agent.integration.trace.Owner.HOUSEKEEPING;
import static dev.holdfire.agent.integration.trace.Owner.PIPELINE;
import static java.lang.StackWalker.Option.RETAIN_CLASS_REFERENCE;
import static java.lang.StackWalker.Option.SHOW_HIDDEN_FRAMES;

import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.heap.Classes;
import java.io.FilterOutputStream;
import java.io.PrintStream;
import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the owner of an action: the nearest code on the stack that is not plumbing. So a callback
 * or an interceptor that runs under a client is the application, and so is all unknown code.
 */
final class Owners {
  private static final String AGENT = "dev.holdfire.agent.";
  private static final String FUTURE = "java.util.concurrent.CompletableFuture";
  private static final Owner URL_CONNECTION = Owner.ofClient("httpurlconnection");

  /** A method reference has only a hidden frame. */
  private static final StackWalker STACK =
      StackWalker.getInstance(Set.of(RETAIN_CLASS_REFERENCE, SHOW_HIDDEN_FRAMES));

  /** By the beginning of a class's name. The longest one counts. */
  private static final TreeMap<String, Owner> BY_PREFIX = new TreeMap<>();

  /** Methods that keep a pool or a timeout going, or dispatch a stage, which is followed itself. */
  private static final Map<String, Set<String>> UPKEEP =
      Map.of(
          "java.util.concurrent.ForkJoinPool",
          Set.of("createWorker", "startDelayScheduler"),
          FUTURE,
          Set.of("orTimeout", "completeOnTimeout", "asyncSupplyStage", "asyncRunStage"),
          FUTURE + "$UniCompletion",
          Set.of("claim"),
          FUTURE + "$ThreadPerTaskExecutor",
          Set.of("execute"),
          "kotlinx.coroutines.scheduling.CoroutineScheduler",
          Set.of("createNewWorker"),
          "kotlinx.coroutines.DefaultExecutor",
          Set.of("createThreadSync"),
          "kotlinx.coroutines.ExecutorCoroutineDispatcherImpl",
          Set.of("dispatch", "scheduleBlock"),
          "reactor.core.scheduler.BoundedElasticScheduler",
          Set.of("init", "start"));

  private static final Set<String> APPENDERS =
      Set.of(
          "java.util.logging.Handler",
          "ch.qos.logback.core.AppenderBase",
          "ch.qos.logback.core.UnsynchronizedAppenderBase",
          "org.apache.logging.log4j.core.appender.AbstractAppender");

  /** Parts of a client's library that send what no request of this call stands for. */
  private static final Pattern NO_REQUEST =
      Pattern.compile(
          "(?i:websocket)|Server(Call|Stream|Impl)|HttpServer|HttpAsyncService|StreamObserverAdapter");

  private static final Pattern READS_FOR_CALLER =
      Pattern.compile("(java\\.io|java\\.nio|sun\\.nio)\\..*|java\\.util\\.Scanner");

  private static final Pattern FINDS_RESOURCES = Pattern.compile("Loader|ClassPath|Resources?$");

  private static final ClassValue<Owner> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Owner computeValue(Class<?> type) {
          return lookUp(type);
        }
      };

  static {
    add(
        CALLER,
        "io.netty. okio. kotlin. com.lmax.disruptor. org.conscrypt. org.bouncycastle.",
        "io.grpc.Context reactor.netty. reactor.core.scheduler.",
        "io.reactivex.rxjava3.internal.schedulers. io.reactivex.rxjava3.core.Scheduler",
        "io.smallrye.mutiny.infrastructure. io.vertx.core.",
        "org.eclipse.jetty.io. org.eclipse.jetty.util. org.eclipse.jetty.http2.",
        AGENT + "engine.frame. " + AGENT + "integration.");
    add(
        PIPELINE,
        "reactor.core.publisher. io.reactivex.rxjava3.internal.operators.",
        "io.smallrye.mutiny.operators.");
    add(
        HOUSEKEEPING,
        "java.util.logging. ch.qos.logback. org.apache.logging.log4j. org.apache.log4j.",
        "org.jboss.logmanager. org.apache.juli. org.tinylog. net.logstash.logback.",
        "io.opentelemetry.sdk. io.opentelemetry.exporter. io.micrometer.statsd. zipkin2.reporter.",
        "com.timgroup.statsd. datadog.trace.common.writer. jdk.jfr.");
    add(HOUSEKEEPING, "io.vertx.core.impl.VertxBuilder io.vertx.core.impl.VertxBootstrap");
    // An event loop's own work. What it sends was seen when it was handed over.
    add(HOUSEKEEPING, "io.netty.util.internal.ThreadExecutorMap");
    add(Owner.ofClient("jdk-httpclient"), "jdk.internal.net.http.");
    add(URL_CONNECTION, "sun.net.www.http. sun.net.www.protocol.http. sun.net.www.protocol.https.");
    add(Owner.ofClient("okhttp"), "okhttp3.");
    add(Owner.ofClient("apache-httpclient"), "org.apache.http. org.apache.hc.");
    add(
        Owner.ofClient("reactor-netty"),
        "reactor.netty.http.client. reactor.netty.resources. reactor.netty.transport.",
        "reactor.netty.internal. reactor.netty.channel.FluxReceive reactor.pool.");
    add(
        Owner.ofClient("vertx"),
        "io.vertx.core.http.impl.HttpClient io.vertx.core.impl.future. io.vertx.ext.web.client.");
    add(
        Owner.ofClient("jetty-client"),
        "org.eclipse.jetty.client. org.eclipse.jetty.http2.client.");
    add(Owner.ofClient("aws-sdk"), "software.amazon.awssdk.");
    add(Owner.ofClient("grpc"), "io.grpc.");
    add(Owner.ofClient("lettuce"), "io.lettuce.");
    add(
        Owner.ofClient(Steps.ANY_CLIENT),
        "com.google.api.client.http.",
        "org.springframework.http.client. feign. com.openai. dev.langchain4j.http.client.",
        AGENT + "integration.client.");
  }

  private Owners() {}

  /** The owner of what the hooked method that called this is about to do. Never {@code CALLER}. */
  static Owner ofAction() {
    return STACK.walk(frames -> ownerIn(belowHook(frames)));
  }

  /** The same for a queue. What a pool puts into its own is left to the hook that follows tasks. */
  static Owner ofMessage() {
    return STACK.walk(
            frames -> {
              Iterator<StackFrame> rest = belowHook(frames);
              while (rest.hasNext()) {
                Class<?> type = rest.next().getDeclaringClass();
                if (!BlockingQueue.class.isAssignableFrom(type)) {
                  return type == ThreadPoolExecutor.class;
                }
              }
              return false;
            })
        ? HOUSEKEEPING
        : ofAction();
  }

  /** Whether the hooked queue was called by an executor. */
  static boolean isExecutorsQueue() {
    return STACK.walk(
        frames -> {
          for (Iterator<StackFrame> rest = belowHook(frames); rest.hasNext(); ) {
            Class<?> type = rest.next().getDeclaringClass();
            if (!Queue.class.isAssignableFrom(type)) {
              return Executor.class.isAssignableFrom(type);
            }
          }
          return false;
        });
  }

  /** The owner of a function, such as a future's stage runs. */
  static Owner ofFunction(Object function) {
    Class<?> type = function.getClass();
    return isAgents(type)
            || type == Function.identity().getClass()
            || type.getName().startsWith(FUTURE + "$")
        ? HOUSEKEEPING
        : BY_CLASS.get(type);
  }

  /** Whether the application reads a file on purpose, and not to load or to set something up. */
  static boolean isDeliberateRead() {
    return STACK.walk(
        frames -> {
          boolean hasReader = false;
          for (Iterator<StackFrame> rest = belowHook(frames); rest.hasNext(); ) {
            StackFrame frame = rest.next();
            Class<?> type = frame.getDeclaringClass();
            Owner.Kind kind = ownerOf(frame).kind();
            if ((kind == Owner.Kind.HOUSEKEEPING && !(hasReader && isAgents(type)))
                || FINDS_RESOURCES.matcher(type.getName()).find()) {
              return false;
            }
            if (!hasReader && !READS_FOR_CALLER.matcher(type.getName()).matches()) {
              if (kind != Owner.Kind.APPLICATION) {
                return false;
              }
              hasReader = true;
            }
          }
          return hasReader;
        });
  }

  private static Iterator<StackFrame> belowHook(Stream<StackFrame> frames) {
    return frames
        .dropWhile(
            frame ->
                isAgents(frame.getDeclaringClass())
                    || frame.getClassName().startsWith("java.lang.invoke."))
        .iterator();
  }

  /** Reactor Netty writes requests and responses alike, so the pipeline's subscriber must tell. */
  private static boolean sendsRequest(Iterator<StackFrame> callers) {
    while (callers.hasNext()) {
      StackFrame frame = callers.next();
      Owner.Kind kind = ownerOf(frame).kind();
      if (kind != Owner.Kind.PIPELINE && kind != Owner.Kind.CALLER) {
        return frame.getClassName().startsWith("reactor.netty.http.client.HttpClientConnect$");
      }
    }
    return false;
  }

  private static Owner ownerIn(Iterator<StackFrame> frames) {
    boolean isHttpMessage = false;
    Class<?> callee = Object.class;
    while (frames.hasNext()) {
      StackFrame frame = frames.next();
      if (callee == PrintStream.class && frame.getDeclaringClass() == FilterOutputStream.class) {
        // The stream for a request's body inherits its flush, and so has no frame of its own.
        return URL_CONNECTION;
      }
      callee = frame.getDeclaringClass();
      Owner owner = ownerOf(frame);
      isHttpMessage |= frame.getClassName().equals("reactor.netty.http.HttpOperations");
      if (isHttpMessage && owner.kind() == Owner.Kind.PIPELINE) {
        return sendsRequest(frames) ? Owner.ofClient("reactor-netty") : owner;
      }
      if (owner.kind() != Owner.Kind.CALLER) {
        return owner.kind() == Owner.Kind.CLIENT && servesNoRequest(frames) ? APPLICATION : owner;
      }
    }
    return APPLICATION;
  }

  /** A server or a stream shares the client's lowest layers, so those above them must tell. */
  private static boolean servesNoRequest(Iterator<StackFrame> callers) {
    while (callers.hasNext()) {
      Class<?> type = callers.next().getDeclaringClass();
      Owner.Kind kind = BY_CLASS.get(type).kind();
      if (kind != Owner.Kind.CLIENT && kind != Owner.Kind.CALLER) {
        return byPrefix(type.getName()).kind() == Owner.Kind.CLIENT;
      }
    }
    return false;
  }

  private static Owner ownerOf(StackFrame frame) {
    Class<?> type = frame.getDeclaringClass();
    String method = frame.getMethodName();
    boolean isHousekeeping =
        method.equals("<clinit>")
            || UPKEEP.getOrDefault(type.getName(), Set.of()).contains(method)
            || ((method.equals("append") || method.equals("publish"))
                && Classes.descendsFrom(type, APPENDERS::contains));
    return isHousekeeping ? HOUSEKEEPING : BY_CLASS.get(type);
  }

  private static Owner lookUp(Class<?> type) {
    String name = type.getName();
    Owner listed = byPrefix(name);
    if (isAgents(type) && !name.startsWith(AGENT)) {
      // A library that the agent bundles works for the agent.
      return HOUSEKEEPING;
    }
    if (listed.kind() == Owner.Kind.CLIENT) {
      return NO_REQUEST.matcher(name).find() ? APPLICATION : listed;
    }
    if (listed.kind() != Owner.Kind.APPLICATION) {
      return listed;
    }
    if (isAgents(type) || ClassLoader.class.isAssignableFrom(type)) {
      return HOUSEKEEPING;
    }
    return Classes.isJdk(type) ? CALLER : APPLICATION;
  }

  private static Owner byPrefix(String name) {
    for (Map.Entry<String, Owner> entry :
        BY_PREFIX.headMap(name, true).descendingMap().entrySet()) {
      if (name.startsWith(entry.getKey())) {
        return entry.getValue();
      }
    }
    return APPLICATION;
  }

  /** Advice that sees a library has a loader of its own. */
  private static boolean isAgents(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    ClassLoader agent = Owners.class.getClassLoader();
    return loader == agent || (loader != null && loader.getClass().getClassLoader() == agent);
  }

  private static void add(Owner owner, String... lines) {
    for (String prefix : String.join(" ", lines).split(" ", -1)) {
      BY_PREFIX.put(prefix, owner);
    }
  }
}
