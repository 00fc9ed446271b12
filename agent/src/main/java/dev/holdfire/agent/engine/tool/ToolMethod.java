package dev.holdfire.agent.engine.tool;

import dev.holdfire.HoldfireException;
import dev.holdfire.ProbeResult;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.policy.Refusal;
import dev.holdfire.agent.engine.signal.LazyType;
import java.lang.reflect.Type;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** What the engine needs from the loaded code of a tool. */
public interface ToolMethod {
  Tool tool();

  /** The loader of its class, if that is known. */
  default @Nullable ClassLoader loader() {
    return null;
  }

  /** Whether calling the method of this name, on an object of this class, runs this one. */
  default boolean isReachedBy(Class<?> receiver, String method) {
    return false;
  }

  /** Whether its declared type promises a future, so that a refusal must be a failed one. */
  boolean returnsFuture();

  /** An incomplete future of the declared type, if it {@link #returnsFuture}. */
  CompletableFuture<@Nullable Object> newFuture();

  /** Its declared type, if that is lazy. */
  default @Nullable LazyType lazyType() {
    return null;
  }

  /** The type in which to wrap a value that it has returned, if that value is lazy. */
  default @Nullable LazyType lazyTypeOf(Object returned) {
    return null;
  }

  /** Whether it is declared to return any object, so that only its result shows that it is lazy. */
  default boolean hidesLazyType() {
    return false;
  }

  /** Runs the body alone, unguarded, if it has a {@link #lazyType}. Throws what that throws. */
  default @Nullable Object runBody(@Nullable Object receiver, @Nullable Object[] arguments)
      throws Throwable {
    throw new UnsupportedOperationException();
  }

  /** The type of what is stored for replay: that of a future's value, or a list of a stream's. */
  default Type resultType() {
    return Object.class;
  }

  /** Whether it could have given this result, or a future of it. */
  boolean canReturn(@Nullable Object value);

  /** The application's own copy of one of the API's exceptions, so that its catch blocks match. */
  RuntimeException exception(
      Class<? extends HoldfireException> type,
      String message,
      String id,
      @Nullable Throwable cause);

  default RuntimeException exception(Refusal refusal) {
    return exception(
        refusal.type(), refusal.message(), refusal.invocation().toString(), refusal.cause());
  }

  /** Whether a framework knows it only by its name, so that no woven method stands behind it. */
  default boolean isKnownByName() {
    return false;
  }

  /** Within which it is held, if it is unclassified and in no turn. */
  default @Nullable Object session() {
    return null;
  }

  /** Runs the application's probe. */
  ProbeResult probe(@Nullable Object receiver, @Nullable Object[] arguments);

  /**
   * Asked when another tool is entered directly inside this one.
   *
   * @return true if this is only a proxy for the inner one, and so no invocation of its own
   */
  default boolean yieldsTo(ToolMethod inner, Object receiver, @Nullable Object innerReceiver) {
    return false;
  }

  /**
   * Whether it is a future that tells nobody when it completes, and so counts as a plain result.
   */
  static boolean isPlainFuture(@Nullable Object value) {
    return value instanceof Future && !(value instanceof CompletionStage);
  }
}
