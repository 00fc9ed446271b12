package dev.holdfire.agent.telemetry.joined;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.commons.ClassRemapper;
import net.bytebuddy.jar.asm.commons.Remapper;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/**
 * Defines an adapter, with its nested classes, against somebody else's copy of an API. An adapter
 * may use only what the oldest supported version of that API has, and only the agent's public
 * types.
 */
final class Adapters extends ClassLoader {
  private static final ClassLoader AGENT = Adapters.class.getClassLoader();
  private static final String AGENT_PACKAGE = "dev.holdfire.agent.";

  static {
    registerAsParallelCapable();
  }

  private final String adapter;
  private final String shading;

  private Adapters(String adapter, Class<?> api) {
    super("holdfire-adapter", api.getClassLoader());
    this.adapter = adapter;
    this.shading = SdkInternals.shadingOf(api).replace('.', '/');
  }

  /** Calls the adapter's only constructor. The API is any one type of the copy to use. */
  static Object create(Class<?> adapter, Class<?> api, @Nullable Object... arguments)
      throws ReflectiveOperationException {
    return Class.forName(adapter.getName(), true, new Adapters(adapter.getName(), api))
        .getConstructors()[0]
        .newInstance(arguments);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.equals(adapter) && !name.startsWith(adapter + "$")) {
      ClassLoader owner = name.startsWith(AGENT_PACKAGE) ? AGENT : getParent();
      return Class.forName(name, false, owner);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      try (InputStream in = AGENT.getResourceAsStream(name.replace('.', '/') + ".class")) {
        byte[] original = Objects.requireNonNull(in, name).readAllBytes();
        byte[] bytes = shading.isEmpty() ? original : shade(original);
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }

  private byte[] shade(byte[] bytes) {
    Remapper names =
        new Remapper(OpenedClassReader.ASM_API) {
          @Override
          public String map(String type) {
            return type.startsWith("io/opentelemetry/") ? shading + type : type;
          }
        };
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(bytes).accept(new ClassRemapper(writer, names), 0);
    return writer.toByteArray();
  }
}
