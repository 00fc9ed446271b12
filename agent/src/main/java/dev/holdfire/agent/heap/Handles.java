package dev.holdfire.agent.heap;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** For volatile fields that need an atomic update, or a store without a fence. */
public final class Handles {
  private Handles() {}

  public static VarHandle of(MethodHandles.Lookup owner, String field, Class<?> type) {
    try {
      return owner.findVarHandle(owner.lookupClass(), field, type);
    } catch (ReflectiveOperationException missing) {
      throw new LinkageError(field, missing);
    }
  }
}
