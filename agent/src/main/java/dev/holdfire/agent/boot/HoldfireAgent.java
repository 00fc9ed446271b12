package dev.holdfire.agent.boot;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.net.MalformedURLException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * The entry point, and with its nested classes all that the application's class path can see.
 *
 * <p>There are three more places for code. The rest of the jar lies under a prefix, with a suffix
 * other than {@code .class}, and is read only by the {@link Loader}, whose parent is the platform
 * loader. One link class is defined into {@code java.lang}, for woven code to call. Advice for a
 * library is defined in a child of that library's loader, so that it can use the library's types.
 */
public final class HoldfireAgent {
  private HoldfireAgent() {}

  public static void premain(@Nullable String arguments, Instrumentation instrumentation) {
    try {
      start("premain", arguments, instrumentation);
    } catch (Throwable fault) {
      // A throw from here would abort the JVM, and going on would leave writes unguarded.
      System.err.println("Holdfire cannot start, so the application is not started either:");
      (fault instanceof InvocationTargetException call ? call.getTargetException() : fault)
          .printStackTrace(System.err);
      System.exit(1);
    }
  }

  /** In a running JVM, where a throw fails the attach and harms nothing. */
  public static void agentmain(@Nullable String arguments, Instrumentation instrumentation)
      throws Exception {
    start("agentmain", arguments, instrumentation);
  }

  /** The command line. */
  public static void main(String[] arguments) throws Exception {
    Loader loader = Loader.open();
    Thread.currentThread().setContextClassLoader(loader);
    System.exit(
        (int)
            Class.forName("dev.holdfire.agent.cli.HoldfireCommand", true, loader)
                .getMethod("run", String[].class, File.class, String.class)
                .invoke(null, arguments, new File(loader.jar.getName()), loader.version()));
  }

  private static void start(
      String method, @Nullable String arguments, Instrumentation instrumentation) throws Exception {
    Loader loader = Loader.open();
    Class.forName("dev.holdfire.agent.boot.Startup", true, loader)
        .getMethod(method, String.class, Instrumentation.class, String.class)
        .invoke(null, arguments == null ? "" : arguments, instrumentation, loader.version());
  }

  private static final class Loader extends ClassLoader {
    private static final String PREFIX = "holdfire-private/";

    /** A tracing agent that found these would turn the ledger's statements into spans. */
    private static final List<String> JDBC =
        List.of("java/sql/", "javax/sql/", "org/postgresql/", "org/sqlite/", "com/zaxxer/");

    static {
      registerAsParallelCapable();
    }

    private final JarFile jar;
    private final ProtectionDomain domain;

    Loader(JarFile jar, ProtectionDomain domain) {
      super("holdfire", getPlatformClassLoader());
      this.jar = jar;
      this.domain = domain;
    }

    static Loader open() throws IOException, URISyntaxException {
      ProtectionDomain domain = HoldfireAgent.class.getProtectionDomain();
      File file = new File(domain.getCodeSource().getLocation().toURI());
      return new Loader(
          new JarFile(file, false, ZipFile.OPEN_READ, JarFile.runtimeVersion()), domain);
    }

    String version() throws IOException {
      return jar.getManifest().getMainAttributes().getValue("Implementation-Version");
    }

    /** Own classes first: the platform loader would hand over the application's named modules. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      JarEntry entry = name.startsWith("java.") ? null : entry(name.replace('.', '/') + ".class");
      if (entry == null) {
        return super.loadClass(name, resolve);
      }
      synchronized (getClassLoadingLock(name)) {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
          return loaded;
        }
        try (InputStream in = jar.getInputStream(entry)) {
          byte[] bytes = in.readAllBytes();
          return defineClass(name, bytes, 0, bytes.length, domain);
        } catch (IOException e) {
          throw new ClassNotFoundException(name, e);
        }
      }
    }

    @Override
    public @Nullable URL getResource(String name) {
      for (String hidden : JDBC) {
        if (name.startsWith(hidden) && name.endsWith(".class")) {
          return null;
        }
      }
      URL own = findResource(name);
      return own != null ? own : super.getResource(name);
    }

    @Override
    protected @Nullable URL findResource(String name) {
      JarEntry entry = entry(name);
      try {
        return entry == null ? null : new URL("holdfire", null, -1, name, new Reader(jar, entry));
      } catch (MalformedURLException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
      URL url = findResource(name);
      return Collections.enumeration(url == null ? List.of() : List.of(url));
    }

    private @Nullable JarEntry entry(String name) {
      return jar.getJarEntry(PREFIX + name + (name.endsWith(".class") ? "data" : ""));
    }
  }

  /** Reads from the open jar, so that replacing the file on disk does not break a running JVM. */
  private static final class Reader extends URLStreamHandler {
    private final JarFile jar;
    private final JarEntry entry;

    Reader(JarFile jar, JarEntry entry) {
      this.jar = jar;
      this.entry = entry;
    }

    @Override
    protected URLConnection openConnection(URL url) {
      return new URLConnection(url) {
        @Override
        public void connect() {}

        @Override
        public InputStream getInputStream() throws IOException {
          return jar.getInputStream(entry);
        }
      };
    }
  }
}
