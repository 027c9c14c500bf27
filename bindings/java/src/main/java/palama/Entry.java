package palama;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A dictionary's entry: a word or term with its forms and translations. */
public final class Entry extends Data {
    Entry(Object record) {
        super(record);
    }

    /** The base form. */
    public String headword() {
        return (String)get("headword");
    }

    /** How often the text has any of the forms, if the model knows. */
    public OptionalLong count() {
        return count("count");
    }

    /** The forms, the headword among them, most frequent first. */
    public List<Form> forms() {
        return list(get("forms"), Form::new);
    }

    /** "word", "name" or "function". */
    public String kind() {
        return (String)get("kind");
    }

    /** Best first, and never empty. */
    public List<Translation> translations() {
        return list(get("translations"), Translation::new);
    }

    /** One of the ways in which the text writes a headword. */
    public static final class Form extends Data {
        Form(Object record) {
            super(record);
        }

        /** The word or term. */
        public String word() {
            return (String)get("word");
        }

        /** How often the text has it, if the model knows. */
        public OptionalLong count() {
            return count("count");
        }
    }

    /** One translation of an entry. */
    public static final class Translation extends Data {
        Translation(Object record) {
            super(record);
        }

        /** Its base form, or the user's own wording if it is known. */
        public String headword() {
            return (String)get("headword");
        }

        /** The chance that it is right, in one form or another. */
        public double confidence() {
            return (Double)get("confidence");
        }

        /** Whether it is one of the user's known pairs. */
        public boolean isKnown() {
            return (Boolean)get("known");
        }

        /** The part of speech that the user's dictionary or decisions give the pair, such as "noun". */
        public Optional<String> pos() {
            return text("pos");
        }

        /** Its forms, most frequent first. */
        public List<Form> forms() {
            return list(get("forms"), Form::new);
        }

        /** The pair in use, if the model holds examples. */
        public Optional<Example> example() {
            return Optional.ofNullable(get("example")).map(Example::new);
        }
    }

    /** Sentences that show a headword and one of its translations in use. At least one is there. */
    public static final class Example extends Data {
        Example(Object record) {
            super(record);
        }

        /** A sentence with the headword. */
        public Optional<String> source() {
            return text("source");
        }

        /** A sentence with the translation. */
        public Optional<String> target() {
            return text("target");
        }

        /** Whether the two sentences translate each other. */
        public boolean isParallel() {
            return (Boolean)get("parallel");
        }
    }
}
