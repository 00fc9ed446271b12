package dev.holdfire.agent.engine.send;

import java.io.IOException;
import java.lang.reflect.Constructor;
import org.jspecify.annotations.Nullable;

/**
 * How a sending has failed, so that a repeat which is not sent can fail in the same way.
 *
 * @param status 0 if there was no answer
 */
record Failure(int status, @Nullable Throwable error) {
  static final Failure NO_ANSWER = new Failure(0, null);

  /** Not the same object, which a loop might add to itself as suppressed. */
  Throwable again() {
    if (error == null) {
      return new IOException(
          "Holdfire did not send this request again: "
              + (status == 0 ? "the first had no answer, so" : "after status " + status)
              + " the server may have applied it.");
    }
    Throwable like;
    try {
      Constructor<? extends Throwable> constructor =
          error.getClass().getDeclaredConstructor(String.class);
      constructor.trySetAccessible();
      like = constructor.newInstance(error.getMessage());
    } catch (ReflectiveOperationException | RuntimeException unlike) {
      return new IOException(error.getMessage(), error);
    }
    try {
      return like.initCause(error);
    } catch (IllegalStateException takesNoCause) {
      return like;
    }
  }

  IOException againAsIo() {
    Throwable like = again();
    return like instanceof IOException io ? io : new IOException(like.getMessage(), error);
  }
}
