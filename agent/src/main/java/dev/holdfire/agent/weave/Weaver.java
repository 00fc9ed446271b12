package dev.holdfire.agent.weave;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.Guard;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.log.Log;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sees every class as it loads, and leaves all but tools and hooked library classes as they are.
 */
public final class Weaver implements ClassFileTransformer {
  private static final ClassLoader AGENT = Weaver.class.getClassLoader();

  private final HookWeaver hooks;
  private final ToolWeaver tools;

  private Weaver(HookWeaver hooks, ToolWeaver tools) {
    this.hooks = hooks;
    this.tools = tools;
  }

  public static void install(
      Instrumentation instrumentation, Settings settings, Guard guard, List<Integration> libraries)
      throws UnmodifiableClassException {
    HookWeaver hooks = new HookWeaver(libraries);
    HoldfireLink.agent = new Dispatcher(guard, new Sites(instrumentation), hooks.handlers());
    Weaver weaver = new Weaver(hooks, new ToolWeaver(settings));
    // Loads what the transformer needs for the JDK's classes, before it could ask for one of them.
    weaver.transform(null, "java/lang/Object", null, null, new byte[0]);
    instrumentation.addTransformer(weaver, true);
    Class<?>[] loaded = instrumentation.getAllLoadedClasses();
    for (Class<?> type : loaded) {
      if (hooks.covers(type.getName().replace('.', '/'))) {
        instrumentation.retransformClasses(type);
      }
    }
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    boolean isHooked = name != null && hooks.covers(name);
    // JDK 17 defines each reflective accessor in a loader of its own.
    boolean isJdk = Classes.isJdk(loader) || (name != null && name.startsWith("jdk/internal/"));
    if (loader == AGENT || loader instanceof AdviceLoader || (isJdk && !isHooked)) {
      return null;
    }
    try {
      if (name != null && isHooked) {
        return hooks.weave(loader, name, bytes);
      }
      return loader == null ? null : tools.weave(loader, bytes, redefined != null);
    } catch (Throwable fault) {
      String type = name == null ? "A class" : name.replace('/', '.');
      Log.warnOnce(type + " is not protected: it could not be woven (" + fault + ").");
      return null;
    }
  }
}
