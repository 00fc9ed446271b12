package dev.holdfire.agent.weave.site;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.log.Log;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the guard away from Mockito's mocks, which write nothing. A spy's real method is guarded.
 *
 * <p>The subclass mock maker overrides a tool, so its classes are not woven. The inline mock maker
 * adds code to the tool itself. Where that code surrounds the guard, a mocked call never gets here.
 * If Mockito's agent came first, the guard surrounds that code, and has to ask Mockito.
 */
public final class Mocks {
  private static final String DISPATCHER =
      "org.mockito.internal.creation.bytebuddy.inject.MockMethodDispatcher";

  private static volatile boolean guardRunsFirst;

  private Mocks() {}

  public static boolean isGeneratedSubclass(String className) {
    return className.contains("$MockitoMock$");
  }

  /** Sees each loaded class before the guard is woven into it again. */
  public static void inspect(byte[] classFile) {
    if (new String(classFile, ISO_8859_1).contains(DISPATCHER.replace('.', '/'))) {
      guardRunsFirst = true;
    }
  }

  /** Whether calls of tools must go through {@link #guardUnlessMocked}. */
  public static boolean mayReachGuard() {
    return guardRunsFirst;
  }

  /**
   * Returns null if Mockito is about to answer the call, else what the guard returns.
   *
   * @param receiver null for a static method of the type
   */
  public static @Nullable Object guardUnlessMocked(
      Class<?> type, @Nullable Object receiver, Supplier<@Nullable Object> guard) {
    Object target = receiver == null ? type : receiver;
    try {
      Class<?> api = Class.forName(DISPATCHER, false, null);
      Method isMocked =
          receiver == null
              ? api.getMethod("isMockedStatic", Class.class)
              : api.getMethod("isMock", Object.class);
      Field dispatchers = Classes.open(api.getDeclaredField("DISPATCHERS"), api);
      for (Object dispatcher : ((Map<?, ?>) dispatchers.get(null)).values()) {
        @SuppressWarnings("unchecked") // It holds any object.
        var realCall = (ThreadLocal<Object>) Classes.readField(dispatcher, "selfCallInfo");
        if (realCall != null && realCall.get() == target) {
          return guardRealCall(realCall, target, guard);
        }
        if ((boolean) isMocked.invoke(dispatcher, target)) {
          return null;
        }
      }
    } catch (ReflectiveOperationException otherVersion) {
      Log.warnOnce(
          "This Mockito's mocks cannot be told from real tools, so they are guarded too. List"
              + " Holdfire's -javaagent before Mockito's.");
    }
    return guard.get();
  }

  /**
   * To run a real body, Mockito notes the target and enters the method again. If the guard keeps
   * the body from running, that note must not let the next call pass its stubs.
   */
  private static @Nullable Object guardRealCall(
      ThreadLocal<Object> note, Object target, Supplier<@Nullable Object> guard) {
    note.remove();
    Object entered = guard.get();
    if (!(entered instanceof Supplier)) {
      note.set(target);
    }
    return entered;
  }
}
