package dev.holdfire.agent.weave;

import static dev.holdfire.agent.weave.WovenLibrary.PACKAGE;
import static net.bytebuddy.jar.asm.Opcodes.ACC_ABSTRACT;
import static net.bytebuddy.jar.asm.Opcodes.ACC_PUBLIC;
import static net.bytebuddy.jar.asm.Opcodes.ACC_STATIC;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.holdfire.agent.weave.WovenLibrary.Version;
import dev.holdfire.agent.weave.find.ClassFiles;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.VersionSpecific;
import dev.holdfire.agent.weave.rewrite.HookWeaver;
import example.couriers.Parcel;
import example.couriers.Van;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.FieldVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SymbolCheckTest {
  private static final Hook ON_DEPOT =
      new Hook.Around(PACKAGE + "Depot", named("send"), Idle.class);
  private static final int REMOVED = -1;

  static final class Idle {
    @Advice.OnMethodEnter(inline = false)
    static void enter() {}
  }

  /** Most of its symbols are used by other classes than itself. */
  static final class Thorough {
    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.FieldValue("miles") int miles) {
      Runnable later = () -> new Watching().seen();
      later.run();
    }
  }

  static final class Watching implements Parcel.Watcher {
    static final Object MARK = Parcel.FRAGILE;

    @Override
    public void seen() {
      new Parcel().label();
    }

    @Override
    public void lost(Parcel parcel) {
      Parcel.Watcher.super.lost(parcel);
    }
  }

  static final class Careful {
    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Van van) {
      try {
        van.plate();
      } catch (NoSuchMethodError older) {
        return;
      }
      inNewVersions(van);
    }

    @VersionSpecific
    static void inNewVersions(Van van) {
      van.plate();
    }
  }

  static final class WithExtra {
    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Van van) {
      if (van.miles < 0) {
        AdviceEvents.SEEN.add(Van.Extra.class.getName());
      }
    }
  }

  static final class Deaf {
    @Advice.OnMethodEnter(inline = false)
    static void enter() {
      new OnlySeeing().seen();
    }
  }

  static final class OnlySeeing implements Parcel.Watcher {
    @Override
    public void seen() {}
  }

  static Stream<Arguments> misfits() {
    return Stream.of(
        arguments(change("Parcel", "label", REMOVED), "String Parcel#label()"),
        arguments(change("Parcel", "label", 0), "a public String Parcel#label()"),
        arguments(
            change("Parcel", "label", ACC_PUBLIC | ACC_STATIC),
            "a non-static String Parcel#label()"),
        arguments(change("Parcel", "FRAGILE", REMOVED), "Object Parcel#FRAGILE"),
        arguments(change("Parcel", "FRAGILE", ACC_PUBLIC), "a static Object Parcel#FRAGILE"),
        arguments(Version.without("Parcel$Watcher"), "Parcel$Watcher"),
        arguments(Version.without("Van"), "Van"),
        arguments(change("Van", "drive", REMOVED), "Van#drive"),
        arguments(
            change("Van", "miles", REMOVED),
            "a fitting Van#drive (Cannot locate field named miles"));
  }

  @ParameterizedTest
  @MethodSource("misfits")
  void aMisfitInOneHookLeavesTheOtherClassesAloneAndIsNamed(Version version, String missing)
      throws Exception {
    WovenLibrary library = new WovenLibrary(version, ON_DEPOT, onVan(Thorough.class));

    library.loadClass(PACKAGE + "Depot");

    assertThat(library.hooked).isEmpty();
    assertThat(library.obstacles)
        .singleElement()
        .asString()
        .startsWith("this version lacks " + missing);
  }

  @Test
  void eachLoaderIsJudgedByItsOwnVersion() throws Throwable {
    HookWeaver weaver = WovenLibrary.weaverOf(Set.of(), ON_DEPOT, onVan(Thorough.class));
    WovenLibrary old = new WovenLibrary(change("Parcel", "label", REMOVED), weaver);
    WovenLibrary current = new WovenLibrary(Version.COMPILED, weaver);

    assertThat(send(old)).isEqualTo("sent");
    assertThat(send(current)).isEqualTo("sent");

    assertThat(old.hooked).isEmpty();
    assertThat(current.hooked).containsExactly("Depot#send", "Van#drive");
    assertThat(current.obstacles).isEmpty();
  }

  @Test
  void anAbstractMethodThatTheAdviceDoesNotImplementIsAMisfit() throws Throwable {
    Version version = change("Parcel$Watcher", "lost", ACC_PUBLIC | ACC_ABSTRACT);
    WovenLibrary library = new WovenLibrary(version, onVan(Deaf.class));

    send(library);

    assertThat(library.obstacles)
        .containsExactly("this version lacks a default for void Parcel$Watcher#lost(Parcel)");
  }

  static Stream<Arguments> tolerated() {
    return Stream.of(
        arguments(
            "an override that is never called",
            change("Parcel$Watcher", "lost", REMOVED),
            Thorough.class),
        arguments("code that expects it", change("Van", "plate", REMOVED), Careful.class),
        arguments(
            "the library's own optional dependency",
            Version.without("Van$Extra"),
            WithExtra.class));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("tolerated")
  void aSymbolMayBeAbsentFor(String reason, Version version, Class<?> advice) throws Throwable {
    WovenLibrary library = new WovenLibrary(version, onVan(advice));

    assertThat(send(library)).isEqualTo("sent");
    assertThat(library.hooked).containsExactly("Van#drive");
  }

  @Test
  void optionalPlacesAndOtherJarsMayBeAbsent() throws Throwable {
    HookWeaver weaver =
        WovenLibrary.weaverOf(
            Set.of(PACKAGE + "Drone"),
            ON_DEPOT,
            Hook.optional(new Hook.Around(PACKAGE + "Van", named("fly"), Idle.class)),
            new Hook.Around(PACKAGE + "Drone", named("fly"), Idle.class),
            new Hook.Around(PACKAGE + "air.Plane", named("fly"), Idle.class));
    WovenLibrary library = new WovenLibrary(Version.COMPILED, weaver);

    send(library);

    assertThat(library.hooked).containsExactly("Depot#send");
    assertThat(library.obstacles).isEmpty();
  }

  @Test
  void nothingIsReadUntilAHookedClassLoads() throws Exception {
    WovenLibrary library = new WovenLibrary(Version.COMPILED, onVan(Thorough.class));

    library.loadClass(PACKAGE + "Depot");
    assertThat(library.filesRead).isEmpty();

    library.loadClass(PACKAGE + "Van");
    assertThat(library.filesRead).contains(PACKAGE + "Parcel");
  }

  @Test
  void aClassFileFromBeforeInvokeDynamicIsWoven() throws Throwable {
    Version java5 =
        new Version(
            Set.of(),
            "Depot",
            next ->
                new ClassVisitor(ClassFiles.ASM, next) {
                  @Override
                  public void visit(
                      int version,
                      int access,
                      String name,
                      String generic,
                      String parent,
                      String[] others) {
                    super.visit(Opcodes.V1_5, access, name, generic, parent, others);
                  }
                });
    WovenLibrary library = new WovenLibrary(java5, ON_DEPOT);

    assertThat(send(library)).isEqualTo("sent");
    assertThat(library.hooked).containsExactly("Depot#send");
  }

  private static Object send(WovenLibrary library) throws Throwable {
    return library.call("send", (Supplier<String>) () -> "sent");
  }

  private static Hook onVan(Class<?> advice) {
    return new Hook.Around(PACKAGE + "Van", named("drive"), advice);
  }

  private static Version change(String type, String member, int flags) {
    return new Version(
        Set.of(),
        type,
        next ->
            new ClassVisitor(ClassFiles.ASM, next) {
              @Override
              public FieldVisitor visitField(
                  int access, String name, String desc, String generic, Object value) {
                int given = name.equals(member) ? flags : access;
                return given == REMOVED
                    ? null
                    : super.visitField(given, name, desc, generic, value);
              }

              @Override
              public MethodVisitor visitMethod(
                  int access, String name, String desc, String generic, String[] thrown) {
                int given = name.equals(member) ? flags : access;
                return given == REMOVED
                    ? null
                    : super.visitMethod(given, name, desc, generic, thrown);
              }
            });
  }
}
