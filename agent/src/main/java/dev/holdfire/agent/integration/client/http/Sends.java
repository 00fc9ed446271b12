package dev.holdfire.agent.integration.client.http;

import dev.holdfire.agent.engine.send.HttpSend;
import dev.holdfire.agent.heap.WeakIdentityMap;
import org.jspecify.annotations.Nullable;

/** How a hook finds the request that it is about: by a client's own object, or by the thread. */
public final class Sends {
  /** The error code by which HTTP/2 says that a request was not processed. */
  public static final int REFUSED_STREAM = 7;

  private static final WeakIdentityMap<Object, HttpSend> TAGS = new WeakIdentityMap<>();
  private static final ThreadLocal<@Nullable HttpSend> CURRENT = new ThreadLocal<>();

  private Sends() {}

  public static void tag(Object owner, @Nullable HttpSend send) {
    if (send != null) {
      TAGS.put(owner, send);
    }
  }

  public static @Nullable HttpSend of(@Nullable Object owner) {
    return owner == null ? null : TAGS.get(owner);
  }

  /** Makes a request, or none, the one that this thread works on. Returns the earlier one. */
  public static @Nullable Object bind(@Nullable HttpSend send) {
    HttpSend earlier = CURRENT.get();
    if (earlier != null || send != null) {
      CURRENT.set(send);
    }
    return earlier;
  }

  /** Takes what {@link #bind} gave, and returns the request that was bound. */
  public static @Nullable HttpSend unbind(@Nullable Object earlier) {
    return (HttpSend) bind((HttpSend) earlier);
  }

  /** The same, where the client may have given up with an error. */
  public static void unbind(@Nullable Object earlier, @Nullable Throwable error) {
    HttpSend send = unbind(earlier);
    if (send != null && error != null) {
      send.failed(error);
    }
  }

  public static @Nullable HttpSend current() {
    return CURRENT.get();
  }

  /** Filters a client's decision to send this thread's request again. */
  public static boolean mayResend(boolean clientWould) {
    HttpSend send = clientWould ? CURRENT.get() : null;
    return send == null ? clientWould : send.mayResend();
  }

  public static boolean needsLiveConnection() {
    HttpSend send = CURRENT.get();
    return send != null && send.needsLiveConnection();
  }
}
