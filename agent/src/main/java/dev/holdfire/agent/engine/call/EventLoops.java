package dev.holdfire.agent.engine.call;

import dev.holdfire.agent.heap.Classes;
import java.util.List;

/** Recognises a thread that serves many callers in turn, and so must never wait. */
final class EventLoops {
  private static final List<String> NON_BLOCKING_THREADS =
      List.of(
          "reactor.core.scheduler.NonBlocking",
          "io.reactivex.rxjava3.internal.schedulers.NonBlockingThread");

  /** Parts of the names of the classes that run such loops, which hold where a jar is shaded. */
  private static final List<String> LOOPS =
      List.of(
          ".netty.channel.",
          "kotlinx.coroutines.DispatchedTask",
          "IOReactor",
          "org.xnio.nio.WorkerThread",
          "HttpClientImpl$SelectorManager",
          "java.awt.EventDispatchThread",
          "StdioServerTransportProvider",
          "StdioClientTransport");

  private EventLoops() {}

  static boolean isRunningOne() {
    return NON_BLOCKING_THREADS.stream()
            .anyMatch(
                marker -> Classes.supertype(Thread.currentThread().getClass(), marker) != null)
        || StackWalker.getInstance()
            .walk(
                frames ->
                    frames.map(StackWalker.StackFrame::getClassName).anyMatch(EventLoops::isLoop));
  }

  private static boolean isLoop(String className) {
    return LOOPS.stream().anyMatch(className::contains);
  }
}
