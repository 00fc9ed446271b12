package dev.holdfire.agent.engine;

import org.jspecify.annotations.Nullable;

/** A library that knows whom the current thread works for. */
public interface TenantSource {
  /** Null or blank if it names nobody. */
  @Nullable String tenant();

  /** Another object each time that this thread's tenant is set, if only to the same name. */
  @Nullable Object stamp();
}
