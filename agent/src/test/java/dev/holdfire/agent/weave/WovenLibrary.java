package dev.holdfire.agent.weave;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.weave.find.ClassFiles;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import dev.holdfire.agent.weave.rewrite.HookWeaver;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;

/** Loads its own, woven copy of the library in {@code example.couriers}, in a version of choice. */
final class WovenLibrary extends ClassLoader implements HookWeaver.Listener {
  static final String PACKAGE = "example.couriers.";

  static {
    HoldfireLink.agent = new Dispatcher(null, null, Map.of());
  }

  final List<String> hooked = new ArrayList<>();
  final Set<String> obstacles = new LinkedHashSet<>();
  final List<String> filesRead = new ArrayList<>();
  private final HookWeaver weaver;
  private final Version version;

  /** How a version differs from the compiled one. */
  record Version(Set<String> absent, String changed, UnaryOperator<ClassVisitor> change) {
    static final Version COMPILED = without();

    static Version without(String... classes) {
      return new Version(Set.of(classes), "", next -> next);
    }
  }

  record Couriers(List<Hook> hooks, Set<String> optionalTypes) implements Integration {
    @Override
    public IntegrationName name() {
      return IntegrationName.OKHTTP;
    }

    @Override
    public String library() {
      return "Couriers";
    }
  }

  WovenLibrary(Version version, HookWeaver weaver) {
    super(WovenLibrary.class.getClassLoader());
    this.version = version;
    this.weaver = weaver;
  }

  WovenLibrary(Version version, Hook... hooks) {
    this(version, weaverOf(Set.of(), hooks));
  }

  static HookWeaver weaverOf(Set<String> optionalTypes, Hook... hooks) {
    return new HookWeaver(List.of(new Couriers(List.of(hooks), optionalTypes)), List.of());
  }

  /** Calls a static method of the library's class {@code Depot}. */
  Object call(String method, Object... arguments) throws Throwable {
    try {
      for (var declared : loadClass(PACKAGE + "Depot").getMethods()) {
        if (declared.getName().equals(method)) {
          return declared.invoke(null, arguments);
        }
      }
      throw new NoSuchMethodException(method);
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause();
    }
  }

  @Override
  public void hooked(String library, String type, String method) {
    hooked.add(type.substring(PACKAGE.length()) + "#" + method);
  }

  @Override
  public void notProtected(String library, String obstacle) {
    obstacles.add(obstacle.replace(PACKAGE, ""));
  }

  @Override
  public InputStream getResourceAsStream(String file) {
    String name = file.replace(".class", "").replace('/', '.');
    filesRead.add(name);
    if (!name.startsWith(PACKAGE)) {
      return super.getResourceAsStream(file);
    }
    byte[] bytes = classFile(name);
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    Class<?> known =
        name.startsWith(PACKAGE) ? findLoadedClass(name) : super.loadClass(name, resolve);
    if (known != null) {
      return known;
    }
    byte[] bytes = classFile(name);
    if (bytes == null) {
      throw new ClassNotFoundException(name);
    }
    String internalName = name.replace('.', '/');
    byte[] woven =
        weaver.covers(internalName) ? weaver.weave(this, internalName, bytes, this) : null;
    byte[] defined = woven == null ? bytes : woven;
    return defineClass(name, defined, 0, defined.length);
  }

  private byte[] classFile(String name) {
    String simpleName = name.substring(PACKAGE.length());
    byte[] bytes = ClassFiles.find(ClassFiles.AGENT_CLASSES, name);
    if (bytes == null || version.absent.contains(simpleName)) {
      return null;
    } else if (!version.changed.equals(simpleName)) {
      return bytes;
    }
    ClassWriter writer = new ClassWriter(0);
    ClassFiles.reader(bytes).accept(version.change.apply(writer), ClassReader.EXPAND_FRAMES);
    return writer.toByteArray();
  }
}
