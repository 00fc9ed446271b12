package dev.holdfire.agent.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** For volatile fields that are written so often that a store's fence would show. */
final class Handles {
  private Handles() {}

  static VarHandle of(MethodHandles.Lookup owner, String field, Class<?> type) {
    try {
      return owner.findVarHandle(owner.lookupClass(), field, type);
    } catch (ReflectiveOperationException missing) {
      throw new LinkageError(field, missing);
    }
  }
}
