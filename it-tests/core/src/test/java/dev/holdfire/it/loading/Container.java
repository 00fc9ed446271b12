package dev.holdfire.it.loading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Holdfire;
import dev.holdfire.IdempotencyKey;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.Waits;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;

/** Deploys an application as a servlet container does, in a child-first loader of its own. */
final class Container {
  private final URL[] jars;

  private Container(String application, String annotations) throws IOException {
    jars = new URL[] {Path.of(application).toUri().toURL(), Path.of(annotations).toUri().toURL()};
  }

  /** Takes what to do, the application's jar and the annotations' jar. */
  public static void main(String[] arguments) throws Exception {
    // The container's own copy of the API must not be the one that the application is given.
    assertThat(Holdfire.isActive()).isTrue();
    Container container = new Container(arguments[1], arguments[2]);
    switch (arguments[0]) {
      case "run" -> container.deploy("shop.Main", null);
      case "redeploy" -> {
        awaitCollection(container.deploy("shop.Deployment", null));
        container.deploy("shop.Deployment", null);
      }
      case "share" -> {
        awaitCollection(container.deploy("shop.Guest", new Archive()));
        System.out.println("collected");
      }
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  private Reference<ClassLoader> deploy(String entry, Archive shared) throws Exception {
    Thread thread = Thread.currentThread();
    try (URLClassLoader loader = new ChildFirst(jars)) {
      thread.setContextClassLoader(loader);
      Class<?> type = loader.loadClass(entry);
      if (shared == null) {
        type.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
      } else {
        type.getMethod("use", BiFunction.class).invoke(null, shared);
      }
      return new WeakReference<>(loader);
    } finally {
      thread.setContextClassLoader(Container.class.getClassLoader());
    }
  }

  private static void awaitCollection(Reference<ClassLoader> loader) {
    Waits.collectUntil(() -> loader.get() == null);
  }

  /** A tool of the container itself, which outlives the applications that call it. */
  private static final class Archive implements BiFunction<String, Object, Object> {
    private final FarSide far = new FarSide().losingAnswers(1);

    @Override
    @Mutating
    public Object apply(@IdempotencyKey String key, Object document) {
      return List.of(far.send(key), document);
    }
  }

  private static final class ChildFirst extends URLClassLoader {
    ChildFirst(URL[] jars) {
      super(jars, Container.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      Class<?> loaded = findLoadedClass(name);
      try {
        return loaded != null ? loaded : findClass(name);
      } catch (ClassNotFoundException notOurs) {
        return super.loadClass(name, resolve);
      }
    }
  }
}
