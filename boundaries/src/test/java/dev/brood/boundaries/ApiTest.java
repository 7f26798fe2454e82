package dev.brood.boundaries;

import static com.tngtech.archunit.core.domain.JavaModifier.ABSTRACT;
import static com.tngtech.archunit.core.domain.JavaModifier.FINAL;
import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.domain.JavaModifier.STATIC;
import static com.tngtech.archunit.core.domain.JavaModifier.SYNTHETIC;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.JavaTypeVariable;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds the published API to {@code api.txt}, in which each line is one promise to users. An
 * addition passes. A removal or a change fails until {@code boundaries/update-api} accepts it.
 */
class ApiTest {
  private static final Path LISTING = Path.of("api.txt");
  private static final Set<String> PUBLISHED =
      Set.of(
          "dev.brood",
          "dev.brood.exact",
          "dev.brood.guard",
          "dev.brood.sizing",
          "dev.brood.micrometer",
          "dev.brood.spring",
          "dev.brood.server",
          "dev.brood.group",
          "dev.brood.flink",
          "dev.brood.spark");

  @Test
  void nothingPromisedIsRemovedOrChanged() throws IOException {
    List<String> present =
        new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("dev.brood")
                .stream()
                .filter(ApiTest::isPublished)
                .flatMap(ApiTest::promises)
                .map(line -> line.replaceAll("\\b(java\\.lang|dev\\.brood)\\.", ""))
                .sorted()
                .toList();
    if (Boolean.getBoolean("updateApi")) {
      Files.writeString(LISTING, String.join("\n", present) + "\n");
    }

    List<String> broken = new ArrayList<>(Files.readAllLines(LISTING));
    assertThat(broken).isNotEmpty();
    broken.removeAll(present);
    assertThat(broken)
        .as("if meant, give the upgrade step in the changelog and run boundaries/update-api")
        .isEmpty();
  }

  private static boolean isPublished(JavaClass type) {
    return PUBLISHED.contains(type.getPackageName())
        && type.getModifiers().contains(PUBLIC)
        && type.getEnclosingClass().map(ApiTest::isPublished).orElse(true);
  }

  /** Users can neither call nor implement what takes a type of ours that is not published. */
  private static boolean isInternal(JavaMember member) {
    return member instanceof JavaCodeUnit code
        && code.getRawParameterTypes().stream()
            .anyMatch(it -> it.getPackageName().startsWith("dev.brood") && !isPublished(it));
  }

  private static Stream<String> promises(JavaClass type) {
    List<String> lines = new ArrayList<>();
    String kind = type.isInterface() ? "interface" : type.isEnum() ? "enum" : "class";
    lines.add(modifiers(type.getModifiers()) + kind + generics(type.getTypeParameters()));
    Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
        .filter(parent -> !parent.toErasure().isEquivalentTo(Object.class))
        .forEach(parent -> lines.add("is a " + parent.getName()));
    type.getMembers().stream()
        .filter(it -> it.getModifiers().contains(PUBLIC) || it.getModifiers().contains(PROTECTED))
        .filter(it -> !it.getModifiers().contains(SYNTHETIC) && !isInternal(it))
        .forEach(it -> lines.add(signature(it)));
    if (type.isInterface()
        && !type.reflect().isSealed()
        && type.getMethods().stream().noneMatch(ApiTest::isInternal)) {
      // One more would break the users who implement it.
      long count =
          type.getAllMethods().stream().filter(it -> it.getModifiers().contains(ABSTRACT)).count();
      lines.add("has abstract methods: " + count);
    }
    return lines.stream().map(line -> type.getName() + ": " + line);
  }

  private static String signature(JavaMember member) {
    String modifiers = modifiers(member.getModifiers());
    if (member instanceof JavaField field) {
      return "%s: %s%s".formatted(field.getName(), modifiers, field.getType().getName());
    }
    JavaCodeUnit code = (JavaCodeUnit) member;
    String thrown = names(code.getExceptionTypes(), ", ");
    return "%s%s(%s): %s%s%s"
        .formatted(
            code.getName(),
            generics(code.getTypeParameters()),
            names(code.getParameterTypes(), ", "),
            modifiers,
            code.getReturnType().getName(),
            thrown.isEmpty() ? "" : " throws " + thrown);
  }

  private static String modifiers(Set<JavaModifier> modifiers) {
    return Stream.of(PROTECTED, STATIC, ABSTRACT, FINAL)
        .filter(modifiers::contains)
        .map(modifier -> modifier.name().toLowerCase(Locale.ROOT) + " ")
        .collect(joining());
  }

  private static String generics(List<? extends JavaTypeVariable<?>> variables) {
    return variables.isEmpty()
        ? ""
        : variables.stream()
            .map(it -> it.getName() + " extends " + names(it.getUpperBounds(), " & "))
            .collect(joining(", ", "<", ">"))
            .replace(" extends java.lang.Object", "");
  }

  private static String names(List<? extends JavaType> types, String separator) {
    return types.stream().map(JavaType::getName).collect(joining(separator));
  }
}
