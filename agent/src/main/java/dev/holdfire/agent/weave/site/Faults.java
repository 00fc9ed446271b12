package dev.holdfire.agent.weave.site;

import dev.holdfire.agent.engine.signal.Relay;
import dev.holdfire.agent.heap.Classes;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletionException;

/** Tells a fault in advice from an error that advice throws on purpose, or only lets through. */
final class Faults {
  private static final String AGENT = "dev.holdfire.agent.";

  private Faults() {}

  /**
   * Whether an error is of a kind that a bug raises. Advice that means to throw uses a checked
   * exception, a type of the library's or of Holdfire's API, or an error that it was handed.
   */
  static boolean looksLikeBug(Throwable error, List<?> handed) {
    // An exhausted stack or heap is the application's to know of, and leaves no room to look.
    if (error instanceof VirtualMachineError) {
      return false;
    }
    Throwable cause = error.getCause();
    if (handed.stream().anyMatch(given -> given != null && (given == error || given == cause))) {
      return false;
    }
    boolean isWrapper =
        error instanceof CompletionException || error instanceof UncheckedIOException;
    Throwable judged = isWrapper && cause != null ? cause : error;
    boolean isUnchecked = judged instanceof RuntimeException || judged instanceof Error;
    return isUnchecked
        && (Classes.isJdk(judged.getClass()) || judged.getClass().getName().startsWith(AGENT));
  }

  /**
   * Whether an error was raised while this advice ran.
   *
   * @param mayRunApplication whether an error from code outside the agent and the JDK could be the
   *     application's own
   */
  static boolean aroseIn(Throwable error, String advice, String method, boolean mayRunApplication) {
    StackTraceElement[] trace = error.getStackTrace();
    boolean isFromOutside = false;
    for (StackTraceElement frame : trace) {
      if (frame.getClassName().equals(advice) && frame.getMethodName().equals(method)) {
        return true;
      }
      isFromOutside |= !frame.getClassName().startsWith(AGENT) && !isJdk(frame);
      // Any advice that opens a relay runs the application's pipeline.
      if (isFromOutside
          && (mayRunApplication || frame.getClassName().equals(Relay.class.getName()))) {
        return false;
      }
    }
    // The JIT drops the trace of an error that it sees often.
    return trace.length == 0 && !mayRunApplication;
  }

  /** Only a linkage error's message is shown, as any other could quote an argument. */
  static String describe(Throwable fault) {
    StackTraceElement[] trace = fault.getStackTrace();
    return fault instanceof LinkageError || fault instanceof ReflectiveOperationException
        ? fault.toString()
        : fault.getClass().getName() + (trace.length == 0 ? "" : " at " + trace[0]);
  }

  private static boolean isJdk(StackTraceElement frame) {
    String module = frame.getModuleName();
    return module != null && (module.startsWith("java.") || module.startsWith("jdk."));
  }
}
