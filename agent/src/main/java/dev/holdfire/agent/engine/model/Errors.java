package dev.holdfire.agent.engine.model;

import dev.holdfire.NotAppliedException;
import dev.holdfire.VersionConflictException;
import dev.holdfire.agent.heap.Classes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads errors by the names of their classes, which any loader may own, and never by their text.
 */
public final class Errors {
  /** Also ends a chain of causes that is a cycle. */
  private static final int MAX_CAUSES = 64;

  private static final Set<String> GAVE_UP_WAITING =
      Set.of(
          "java.util.concurrent.TimeoutException",
          "java.util.concurrent.CancellationException",
          "java.lang.InterruptedException",
          "dev.failsafe.TimeoutExceededException",
          "io.smallrye.mutiny.TimeoutException",
          "org.eclipse.microprofile.faulttolerance.exceptions.TimeoutException");

  private static final Set<String> NEVER_SENT =
      Set.of(
          "java.net.ConnectException",
          "java.net.NoRouteToHostException",
          "java.net.UnknownHostException",
          "java.net.http.HttpConnectTimeoutException",
          "java.nio.channels.UnresolvedAddressException",
          "org.apache.http.conn.ConnectTimeoutException",
          "org.apache.hc.client5.http.ConnectTimeoutException",
          "org.apache.hc.core5.http.ConnectionRequestTimeoutException");

  /** A circuit breaker, a rate limiter or a bulkhead throws these in place of making a call. */
  private static final Set<String> NOT_PERMITTED =
      Set.of(
          "dev.failsafe.BulkheadFullException",
          "dev.failsafe.CircuitBreakerOpenException",
          "dev.failsafe.RateLimitExceededException",
          "io.github.resilience4j.bulkhead.BulkheadFullException",
          "io.github.resilience4j.circuitbreaker.CallNotPermittedException",
          "io.github.resilience4j.ratelimiter.RequestNotPermitted",
          "io.micronaut.retry.exception.CircuitOpenException",
          "io.smallrye.faulttolerance.api.RateLimitException",
          "org.eclipse.microprofile.faulttolerance.exceptions.BulkheadException",
          "org.eclipse.microprofile.faulttolerance.exceptions.CircuitBreakerOpenException",
          "org.springframework.resilience.InvocationRejectedException");

  private static final Set<String> BROKEN_CONNECTIONS =
      Set.of(
          "java.io.EOFException",
          "java.io.InterruptedIOException",
          "java.net.SocketException",
          "java.nio.channels.ClosedChannelException",
          "java.sql.SQLRecoverableException");

  /** Libraries share no supertypes for these, but they do share words. */
  private static final Pattern NAME_OF_A_LOSS =
      Pattern.compile(
          ".*[.$][^.$]*(Timeout|TimedOut|DeadlineExceeded|Cancell|NoHttpResponse|PrematureClose|ConnectionClosed|ConnectionShutdown|StreamReset|McpTransport)[^.$]*");

  /** It reports a 401 or 403, though its superclass has the name of a loss. */
  private static final String MCP_CHALLENGE =
      "io.modelcontextprotocol.client.transport.McpHttpClientTransportAuthorizationException";

  private static final Pattern NAME_OF_A_5XX =
      Pattern.compile(
          ".*[.$][^.$]*(ServerError|ServerException|InternalServer|BadGateway|ServiceUnavailable)[^.$]*");

  private Errors() {}

  public static @Nullable String className(@Nullable Throwable error) {
    return error == null ? null : error.getClass().getName();
  }

  /** The error and its causes. */
  public static List<Throwable> chain(@Nullable Throwable error) {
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
  public static @Nullable Throwable unwrap(@Nullable Throwable error) {
    boolean isWrapper = error != null && error.getClass() == CompletionException.class;
    return error != null && isWrapper && error.getCause() != null ? error.getCause() : error;
  }

  public static boolean meansNotApplied(Tool tool, Throwable error) {
    return Classes.descendsFrom(
        error.getClass(),
        name -> name.equals(NotAppliedException.class.getName()) || isListed(name, tool));
  }

  /** People write a nested class as {@code Outer.Inner}, and the JVM as {@code Outer$Inner}. */
  private static boolean isListed(String className, Tool tool) {
    String dotted = className.replace('$', '.');
    return tool.notAppliedOn().stream().anyMatch(name -> name.replace('$', '.').equals(dotted));
  }

  public static boolean isVersionConflict(@Nullable Throwable error) {
    return error != null
        && Classes.descendsFrom(error.getClass(), VersionConflictException.class.getName()::equals);
  }

  public static boolean gaveUpWaiting(@Nullable Throwable error) {
    return causedBy(GAVE_UP_WAITING, error);
  }

  public static boolean failedBeforeSending(@Nullable Throwable error) {
    return causedBy(NEVER_SENT, error);
  }

  public static boolean wasNotPermitted(@Nullable Throwable error) {
    return causedBy(NOT_PERMITTED, error);
  }

  /** A timeout, a cancellation or a lost connection, after something may have been sent. */
  public static boolean isLoss(@Nullable Throwable error) {
    return !failedBeforeSending(error)
        && !causedBy(MCP_CHALLENGE::equals, error)
        && (gaveUpWaiting(error)
            || causedBy(BROKEN_CONNECTIONS, error)
            || causedBy(NAME_OF_A_LOSS.asMatchPredicate(), error));
  }

  public static boolean isServerError(@Nullable Throwable error) {
    return causedBy(NAME_OF_A_5XX.asMatchPredicate(), error);
  }

  public static boolean isFromDatabase(Throwable error) {
    return causedBy("java.sql.SQLException"::equals, error);
  }

  private static boolean causedBy(Set<String> names, @Nullable Throwable error) {
    return causedBy(names::contains, error);
  }

  private static boolean causedBy(Predicate<String> className, @Nullable Throwable error) {
    for (Throwable link : chain(error)) {
      if (Classes.descendsFrom(link.getClass(), className)) {
        return true;
      }
    }
    return false;
  }
}
