package dev.holdfire.agent.integration.reactive.reactor;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.holdfire.agent.engine.frame.Callers;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.signal.SubscriptionBoundary;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import reactor.core.CorePublisher;
import reactor.core.CoreSubscriber;
import reactor.core.Scannable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * Where {@code contextWrite} changes the user, everything upstream runs in a frame for that user.
 */
final class UserAdvice {
  private UserAdvice() {}

  /** The operator's form that hands its subscriber back. Null says that it has been subscribed. */
  @Advice.OnMethodExit(inline = false)
  @Advice.AssignReturned.ToReturned(index = 0, typing = DYNAMIC)
  static @Nullable Object @Nullable [] exit(
      @Advice.FieldValue("source") CorePublisher<?> source,
      @Advice.Return CoreSubscriber<Object> writer) {
    return subscribeAsUser(source, writer) ? new @Nullable Object[] {null} : null;
  }

  static void subscribeMono(Mono<Object> source, CoreSubscriber<Object> writer, Object operator) {
    if (!subscribeAsUser(source, writer)) {
      source.subscribe(writer);
    }
  }

  static void subscribeFlux(Flux<Object> source, CoreSubscriber<Object> writer, Object operator) {
    if (!subscribeAsUser(source, writer)) {
      source.subscribe(writer);
    }
  }

  /** Returns false, and does nothing, if the operator has left the user as it was. */
  private static boolean subscribeAsUser(CorePublisher<?> source, CoreSubscriber<Object> writer) {
    ContextUser.Library library = ContextUser.library();
    if (library == null) {
      return false;
    }
    Context written = writer.currentContext();
    Object after = written.getOrDefault(library.key(), null);
    if (!(Scannable.from(writer).scanUnsafe(Scannable.Attr.ACTUAL)
            instanceof CoreSubscriber<?> actual)
        || after == actual.currentContext().getOrDefault(library.key(), null)) {
      return false;
    }
    Frame outside = Frames.capture();
    if (after instanceof Mono<?> lazy) {
      ContextUser user =
          lazy instanceof ContextUser copied
              ? copied
              : new ContextUser(library, lazy, actual.currentContext());
      new ReactorRelay(writer, written.put(library.key(), user))
          .open(
              new SubscriptionBoundary(Callers.signedIn(outside, user::userName), outside),
              library.loadsAhead() ? user.whenKnown().thenMany(source) : source);
    } else {
      new ReactorRelay(writer)
          .open(new SubscriptionBoundary(Callers.signedIn(outside, () -> null), outside), source);
    }
    return true;
  }
}
