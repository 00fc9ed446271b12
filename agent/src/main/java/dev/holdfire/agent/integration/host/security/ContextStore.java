package dev.holdfire.agent.integration.host.security;

import dev.holdfire.agent.heap.Classes;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.context.ListeningSecurityContextHolderStrategy;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;

/**
 * Where a strategy keeps its contexts. Asking the strategy itself loads a deferred context, and
 * makes a missing one, which an inheritable strategy would then share among threads.
 */
final class ContextStore {
  private static volatile @Nullable ContextStore latest;

  private final SecurityContextHolderStrategy strategy;
  private final SecurityContextHolderStrategy keeper;
  private final boolean isSpringsOwn;
  private final @Nullable ThreadLocal<?> contexts;

  private ContextStore(SecurityContextHolderStrategy strategy) {
    this.strategy = strategy;
    this.keeper = keeperOf(strategy);
    this.isSpringsOwn =
        keeper.getClass().getPackageName().equals(SecurityContextHolder.class.getPackageName());
    this.contexts = onlyThreadLocalOf(keeper);
  }

  /** That of the strategy in use. */
  static ContextStore current() {
    SecurityContextHolderStrategy strategy = SecurityContextHolder.getContextHolderStrategy();
    ContextStore known = latest;
    if (known == null || known.strategy != strategy) {
      known = new ContextStore(strategy);
      latest = known;
    }
    return known;
  }

  /** What one of Spring's strategies holds for a thread. Only a deferred context costs anything. */
  static @Nullable SecurityContext peek(@Nullable Supplier<?> held) {
    if (held instanceof DeferredContext deferred) {
      return deferred.peek();
    }
    return held == null ? null : (SecurityContext) held.get();
  }

  /** This thread's context, if it can be had without any effect. */
  @Nullable SecurityContext peek() {
    if (contexts == null) {
      // Spring's global strategy has one context for all threads.
      return isSpringsOwn ? keeper.getContext() : null;
    }
    Object held = contexts.get();
    if (held instanceof SecurityContext context) {
      return context;
    }
    return isSpringsOwn && held instanceof Supplier<?> supplier ? peek(supplier) : null;
  }

  /** This thread's context, if it has one, loaded if need be. */
  @Nullable SecurityContext load() {
    return contexts != null && contexts.get() == null ? null : strategy.getContext();
  }

  boolean isGlobal() {
    return isSpringsOwn && contexts == null;
  }

  @Nullable DeferredContext deferred() {
    return contexts != null && contexts.get() instanceof DeferredContext held ? held : null;
  }

  private static SecurityContextHolderStrategy keeperOf(SecurityContextHolderStrategy strategy) {
    return strategy instanceof ListeningSecurityContextHolderStrategy
            && Classes.readField(strategy, "delegate")
                instanceof SecurityContextHolderStrategy inner
        ? keeperOf(inner)
        : strategy;
  }

  private static @Nullable ThreadLocal<?> onlyThreadLocalOf(Object strategy) {
    List<Field> locals =
        Arrays.stream(strategy.getClass().getDeclaredFields())
            .filter(field -> ThreadLocal.class.isAssignableFrom(field.getType()))
            .toList();
    return locals.size() == 1
        ? (ThreadLocal<?>) Classes.read(Classes.open(locals.get(0), strategy.getClass()), strategy)
        : null;
  }
}
