package dev.holdfire.agent.engine;

import dev.holdfire.NotAppliedException;
import dev.holdfire.VersionConflictException;
import dev.holdfire.agent.heap.Classes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Reads errors by the names of their classes, which any loader may own, and never by their text.
 */
final class Errors {
  /** Also ends a chain of causes that is a cycle. */
  private static final int MAX_CAUSES = 64;

  private static final Set<String> GAVE_UP_WAITING =
      Set.of(
          "java.util.concurrent.TimeoutException",
          "java.util.concurrent.CancellationException",
          "java.lang.InterruptedException");

  private static final Set<String> NEVER_SENT =
      Set.of(
          "java.net.ConnectException",
          "java.net.NoRouteToHostException",
          "java.net.UnknownHostException",
          "java.net.http.HttpConnectTimeoutException",
          "java.nio.channels.UnresolvedAddressException");

  private Errors() {}

  static @Nullable String className(@Nullable Throwable error) {
    return error == null ? null : error.getClass().getName();
  }

  /** The error and its causes. */
  static List<Throwable> chain(@Nullable Throwable error) {
    List<Throwable> chain = new ArrayList<>();
    try {
      for (Throwable link = error; link != null && chain.size() < MAX_CAUSES; ) {
        chain.add(link);
        link = link.getCause();
      }
    } catch (RuntimeException brokenOverride) {
      // The causes found so far will do.
    }
    return chain;
  }

  /** A future wraps the error of an earlier stage; the wrapper is not the tool's. */
  static @Nullable Throwable unwrap(@Nullable Throwable error) {
    boolean isWrapper = error != null && error.getClass() == CompletionException.class;
    return error != null && isWrapper && error.getCause() != null ? error.getCause() : error;
  }

  static boolean meansNotApplied(Tool tool, Throwable error) {
    return Classes.descendsFrom(
        error.getClass(),
        name ->
            name.equals(NotAppliedException.class.getName()) || tool.notAppliedOn().contains(name));
  }

  static boolean isVersionConflict(@Nullable Throwable error) {
    return error != null
        && Classes.descendsFrom(error.getClass(), VersionConflictException.class.getName()::equals);
  }

  static boolean gaveUpWaiting(@Nullable Throwable error) {
    return causedBy(GAVE_UP_WAITING, error);
  }

  static boolean failedBeforeSending(@Nullable Throwable error) {
    return causedBy(NEVER_SENT, error);
  }

  private static boolean causedBy(Set<String> names, @Nullable Throwable error) {
    return chain(error).stream()
        .anyMatch(link -> Classes.descendsFrom(link.getClass(), names::contains));
  }
}
