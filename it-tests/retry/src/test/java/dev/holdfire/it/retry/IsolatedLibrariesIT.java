package dev.holdfire.it.retry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/** Libraries in a loader of their own, as in a web application or a Spring Boot jar. */
class IsolatedLibrariesIT {
  @ForkedTest(bothWays = true)
  void retriesAreStoppedThereAndTheLoaderCanBeCollected() throws Exception {
    WeakReference<ClassLoader> loader = deployAndRun();

    Waits.collectUntil(() -> loader.get() == null);
  }

  private static WeakReference<ClassLoader> deployAndRun() throws Exception {
    List<URL> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      classPath.add(new File(entry).toURI().toURL());
    }
    try (URLClassLoader loader =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      IntSupplier orders =
          (IntSupplier) loader.loadClass(Orders.class.getName()).getConstructor().newInstance();

      assertThat(orders.getAsInt()).isEqualTo(Fork.guarded() ? 2 : 6);
      return new WeakReference<>(loader);
    }
  }

  /** Each attempt orders something else, so only a stop can prevent the repeats. */
  public static final class Orders implements IntSupplier {
    @Override
    public int getAsInt() {
      Shop shop = new Shop();
      shop.orders.losingEveryAnswer();
      Library.SPRING_RETRY.fail(3, shop::orderAnew);
      Library.RESILIENCE4J.fail(3, shop::orderAnew);
      return shop.orders.count();
    }
  }
}
