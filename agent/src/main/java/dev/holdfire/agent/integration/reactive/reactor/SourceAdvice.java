package dev.holdfire.agent.integration.reactive.reactor;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.signal.SubscriptionBoundary;
import dev.holdfire.agent.integration.reactive.Following;
import dev.holdfire.agent.integration.reactive.KnownClasses;
import java.util.concurrent.Callable;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.CorePublisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;

/** Applies {@link Following} to Reactor's sources. Advice that returns null changes nothing. */
final class SourceAdvice {
  private static final KnownClasses HOOKED = new KnownClasses(SourceAdvice.class);
  private static final KnownClasses DIRECT = new KnownClasses(SourceAdvice.class);

  private SourceAdvice() {}

  @SuppressWarnings("unchecked")
  static Mono<Object> innerMono(Mono<Object> inner, Object unusedOperator) {
    return needsWrapping(inner) ? (Mono<Object>) following(ReactorType.MONO, inner) : inner;
  }

  /** Operators subscribe to another library's subclass directly, where no hook sees it. */
  private static boolean needsWrapping(Object inner) {
    if (HOOKED.hasClassOf(inner)) {
      return false;
    }
    if (inner.getClass().getPackageName().equals("reactor.core.publisher")
        || inner instanceof ReactorType.Relayed) {
      HOOKED.addClassOf(inner);
      return false;
    }
    return Frames.mayCapture();
  }

  private static boolean needsFollowing(Object source) {
    if (DIRECT.hasClassOf(source) || !Frames.mayCapture()) {
      return false;
    }
    if (source instanceof Callable || source instanceof ReactorType.Relayed) {
      DIRECT.addClassOf(source);
      return false;
    }
    return true;
  }

  private static Object following(ReactorType type, Object source) {
    return type.create(
        relay -> {
          Frame frame = Frames.capture();
          relay.open(new SubscriptionBoundary(frame, frame), source);
        });
  }

  private static @Nullable Object relay(
      CoreSubscriber<Object> subscriber, @Nullable SubscriptionBoundary passage) {
    return passage == null ? null : new ReactorRelay(subscriber).through(passage);
  }

  static final class AtEndOfChain {
    private AtEndOfChain() {}

    @Advice.OnMethodEnter(inline = false)
    @ToArguments(@ToArgument(value = 1, typing = DYNAMIC))
    static @Nullable Object enter(
        @Advice.Argument(0) Publisher<?> source,
        @Advice.Argument(1) CoreSubscriber<Object> subscriber) {
      return needsFollowing(source) ? relay(subscriber, Following.ofSource(subscriber)) : null;
    }
  }

  static final class Inner {
    private Inner() {}

    @Advice.OnMethodExit(inline = false)
    @Advice.AssignReturned.ToReturned(typing = DYNAMIC)
    static @Nullable Object exit(@Advice.Return CorePublisher<?> inner) {
      return needsWrapping(inner)
          ? following(inner instanceof Mono ? ReactorType.MONO : ReactorType.FLUX, inner)
          : null;
    }
  }

  static final class Asynchronous {
    private Asynchronous() {}

    @Advice.OnMethodEnter(inline = false)
    @ToArguments(@ToArgument(value = 0, typing = DYNAMIC))
    static @Nullable Object enter(@Advice.Argument(0) CoreSubscriber<Object> subscriber) {
      return relay(subscriber, Following.ofSource(subscriber));
    }
  }

  static final class Shared {
    private Shared() {}

    @Advice.OnMethodEnter(inline = false)
    @ToArguments(@ToArgument(value = 0, typing = DYNAMIC))
    static @Nullable Object enter(@Advice.Argument(0) CoreSubscriber<Object> subscriber) {
      return relay(subscriber, Following.ofSharedSource(subscriber));
    }
  }
}
