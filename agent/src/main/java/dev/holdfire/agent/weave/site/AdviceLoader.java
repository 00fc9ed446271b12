package dev.holdfire.agent.weave.site;

import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.weave.find.ClassFiles;
import dev.holdfire.agent.weave.hook.BesideLibrary;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/** Holds the advice for the libraries of one application loader, and sees both it and the agent. */
public final class AdviceLoader extends ClassLoader {
  private static final ClassLoader AGENT = AdviceLoader.class.getClassLoader();
  private static final String API_PACKAGE = "dev.holdfire.";
  private static final String AGENT_PACKAGE = "dev.holdfire.agent.";

  /** Weak both ways: the call sites in the library keep their loader alive. */
  private static final WeakIdentityMap<ClassLoader, WeakReference<AdviceLoader>> BY_LIBRARY =
      new WeakIdentityMap<>();

  static {
    registerAsParallelCapable();
  }

  private final Set<String> outermostClasses = ConcurrentHashMap.newKeySet();

  private AdviceLoader(ClassLoader library) {
    super("holdfire-advice", library);
  }

  /** The loader's own copy of an advice class, initialized. */
  static Class<?> loadAdvice(ClassLoader library, String advice) throws ClassNotFoundException {
    AdviceLoader loader = of(library);
    loader.outermostClasses.add(outermost(advice));
    return Class.forName(advice, true, loader);
  }

  /** A class of a {@link BesideLibrary} package, as the advice for this loader sees it. */
  static Class<?> load(ClassLoader library, String name) throws ClassNotFoundException {
    return Class.forName(name, false, of(library));
  }

  private static AdviceLoader of(ClassLoader library) {
    AtomicReference<AdviceLoader> chosen = new AtomicReference<>(new AdviceLoader(library));
    BY_LIBRARY.update(
        library,
        known -> {
          AdviceLoader alive = known == null ? null : known.get();
          if (alive != null) {
            chosen.set(alive);
          }
          return new WeakReference<>(chosen.get());
        });
    return Objects.requireNonNull(chosen.get());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!outermostClasses.contains(outermost(name)) && !isBesideLibrary(name)) {
      return isAgents(name) ? AGENT.loadClass(name) : super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      try {
        byte[] bytes = ReplacedCalls.markIn(name, ClassFiles.AGENT_CLASSES.locate(name).resolve());
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }

  /** The engine takes the agent's copy of the API's values, and throws the application's errors. */
  private static boolean isAgents(String name) {
    boolean isApi = name.startsWith(API_PACKAGE) && name.indexOf('.', API_PACKAGE.length()) < 0;
    return name.startsWith(AGENT_PACKAGE) || (isApi && !name.endsWith("Exception"));
  }

  private static boolean isBesideLibrary(String name) {
    if (!name.startsWith(AGENT_PACKAGE + "integration.")) {
      return false;
    }
    try {
      String packageInfo = name.substring(0, name.lastIndexOf('.')) + ".package-info";
      return AGENT.loadClass(packageInfo).isAnnotationPresent(BesideLibrary.class);
    } catch (ClassNotFoundException unannotated) {
      return false;
    }
  }

  static String outermost(String className) {
    int nested = className.indexOf('$');
    return nested < 0 ? className : className.substring(0, nested);
  }
}
