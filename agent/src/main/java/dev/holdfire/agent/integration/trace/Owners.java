package dev.holdfire.agent.integration.trace;

import static dev.holdfire.agent.integration.trace.ClassOwners.isAgents;
import static dev.holdfire.agent.integration.trace.Owner.APPLICATION;
import static dev.holdfire.agent.integration.trace.Owner.HOUSEKEEPING;
import static java.lang.StackWalker.Option.RETAIN_CLASS_REFERENCE;
import static java.lang.StackWalker.Option.SHOW_HIDDEN_FRAMES;

import dev.holdfire.agent.heap.Classes;
import java.io.FilterOutputStream;
import java.io.PrintStream;
import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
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
  private static final String FUTURE = "java.util.concurrent.CompletableFuture";

  /** A method reference has only a hidden frame. */
  private static final StackWalker STACK =
      StackWalker.getInstance(Set.of(RETAIN_CLASS_REFERENCE, SHOW_HIDDEN_FRAMES));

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

  private static final Pattern READS_FOR_CALLER =
      Pattern.compile("(java\\.io|java\\.nio|sun\\.nio)\\..*|java\\.util\\.Scanner");

  private static final Pattern FINDS_RESOURCES = Pattern.compile("Loader|ClassPath|Resources?$");

  private static final ClassOwners BY_CLASS = new ClassOwners();

  private Owners() {}

  /** The owner of what the hooked method that called this is about to do. Never {@code CALLER}. */
  static Owner ofAction() {
    return STACK.walk(frames -> ownerIn(belowHook(frames)));
  }

  /** The same for a queue. What a pool puts into its own is left to the hook that follows tasks. */
  static Owner ofMessage() {
    return callerOf(BlockingQueue.class) == ThreadPoolExecutor.class ? HOUSEKEEPING : ofAction();
  }

  /** Whether the hooked queue was called by an executor. */
  static boolean isExecutorsQueue() {
    return Executor.class.isAssignableFrom(callerOf(Queue.class));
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

  /** The nearest class below the hook that is no such queue. {@code Object} if there is none. */
  private static Class<?> callerOf(Class<?> queue) {
    return STACK.walk(
        frames -> {
          for (Iterator<StackFrame> rest = belowHook(frames); rest.hasNext(); ) {
            Class<?> type = rest.next().getDeclaringClass();
            if (!queue.isAssignableFrom(type)) {
              return type;
            }
          }
          return Object.class;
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
        return ClassOwners.URL_CONNECTION;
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
        return ClassOwners.byPrefix(type.getName()).kind() == Owner.Kind.CLIENT;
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
}
