package dev.holdfire.agent.integration.reactive.reactor;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.heap.Classes;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * The signed-in user in a subscription's context, where a security library keeps a {@code Mono}
 * that may have to load a session. This stands in for that {@code Mono}, and remembers what the
 * application gets from it. It subscribes on its own only for a tool's call that comes before that.
 */
public final class ContextUser extends Mono<Object> {
  private static final long MAX_WAIT_SECONDS = 10;

  private static volatile @Nullable Library library;

  private final Library owner;
  private final Mono<?> source;
  private final ContextView around;
  private final AtomicBoolean wasAsked = new AtomicBoolean();
  private final CountDownLatch known = new CountDownLatch(1);
  private volatile @Nullable Object value;
  private final AtomicReference<@Nullable Mono<Void>> loading = new AtomicReference<>();

  /**
   * How a security library keeps its user.
   *
   * @param key that of the {@code Mono} in the context
   * @param nameOf reads that one's item, and gives null for an anonymous user
   * @param loadsAhead whether to wait for the user before the work is subscribed to
   */
  public record Library(
      Object key, Function<Object, @Nullable String> nameOf, boolean loadsAhead) {}

  ContextUser(Library owner, Mono<?> source, ContextView around) {
    this.owner = owner;
    this.source = source;
    this.around = around;
  }

  public static void readFrom(Library inUse) {
    library = inUse;
  }

  /** Null until a security library has put a user into some context. */
  static @Nullable Library library() {
    return library;
  }

  /** Null if the context has no user, or one that is known already. */
  static @Nullable ContextUser unknownIn(CoreSubscriber<?> subscriber) {
    Library inUse = library;
    Object found = inUse == null ? null : subscriber.currentContext().getOrDefault(inUse.key, null);
    return found instanceof ContextUser user && user.known.getCount() > 0 ? user : null;
  }

  @Override
  public void subscribe(CoreSubscriber<? super Object> subscriber) {
    source.doOnSuccess(this::remember).subscribe(subscriber);
  }

  /** Completes when the user is known, or known to be missing. */
  Mono<Void> whenKnown() {
    return known.getCount() > 0 ? loading() : Mono.empty();
  }

  /** Loads the user if nobody has, and waits for that only on a thread that may block. */
  @Nullable String userName() {
    if (known.getCount() > 0) {
      if (!wasAsked.getAndSet(true)) {
        Frames.run(null, loading()::subscribe);
      }
      awaitUnlessEventLoop();
    }
    Object seen = value;
    return seen == null ? null : owner.nameOf.apply(seen);
  }

  /**
   * It is assembled only for the few requests that need it. A load that fails or hangs leaves the
   * call with no user, and the application meets the error itself.
   */
  private Mono<Void> loading() {
    Mono<Void> earlier = loading.get();
    if (earlier != null) {
      return earlier;
    }
    Mono<Void> assembled =
        source
            .doOnSuccess(this::remember)
            .contextWrite(unused -> Context.of(around))
            .then()
            .timeout(Duration.ofSeconds(MAX_WAIT_SECONDS))
            .onErrorResume(error -> Mono.empty())
            .doOnTerminate(known::countDown)
            .cache();
    return Objects.requireNonNullElse(loading.compareAndExchange(null, assembled), assembled);
  }

  private void remember(@Nullable Object seen) {
    value = seen;
    known.countDown();
  }

  /** The threads of Netty's other users, such as a session store's client, carry no marker. */
  private void awaitUnlessEventLoop() {
    if (Schedulers.isInNonBlockingThread()
        || Classes.descendsFrom(
            Thread.currentThread().getClass(), name -> name.endsWith(".FastThreadLocalThread"))) {
      return;
    }
    try {
      // The load's own timeout may run on a test's virtual clock.
      if (!known.await(MAX_WAIT_SECONDS, SECONDS)) {
        known.countDown();
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
