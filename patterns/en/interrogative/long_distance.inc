% WH questions across clauses. See ../interrogative.grs for the names and the idioms.

rule long_distance (wh from "../interrogative_wh.tsv") { % What do you think she bought?
  pattern {
    Wh$ [lemma=wh.lemma]; Phrase$ ->> Wh$; Gap$ -[1=nsubj|obj|iobj|obl|nmod|advmod|xcomp|ccomp]-> Phrase$;
    _anchor_ -[xcomp|ccomp]-> Complement$; Complement$ ->> Gap$;
    Phrase$ << _anchor_; _anchor_ << Complement$; _anchor_ << Gap$;
    Governor$ -[root|parataxis|appos]-> First$; First$ ->> _anchor_
  }
  without { First$ ->> Upper$; Upper$ -[^conj]-> Lower$; Lower$ ->> _anchor_ }
  without { Complement$ ->> Up$; Up$ -[1=advcl|acl|conj|parataxis]-> In$; In$ ->> Wh$ }
  % Relative clauses
  without { Wh$ -[2=relcl]-> * }
  without { Wh$ [lemma=which, PronType=Rel] }
  without { _anchor_ -[1=nsubj]-> Subject; Subject << Wh$ }
  commands {
    _anchor_.Cxn = "Interrogative-WHInfo-Direct-LongDistance";
    _anchor_.CxnElt = "Clause"; Wh$.CxnElt = "WHWord"; Gap$.CxnElt = "Gap"
  }
}

rule long_distance_embedded (wh from "../interrogative_wh.tsv") { % I know what she wants to buy.
  pattern {
    Wh$ [lemma=wh.lemma]; Phrase$ ->> Wh$; Gap$ -[1=nsubj|obj|iobj|obl|nmod|advmod|xcomp|ccomp]-> Phrase$;
    _anchor_ -[xcomp|ccomp]-> Complement$; Complement$ ->> Gap$;
    Phrase$ << _anchor_; _anchor_ << Complement$; _anchor_ << Gap$;
    Governor$ -[ccomp|csubj|csubj:pass|acl|advcl]-> First$; First$ ->> _anchor_
  }
  without { First$ ->> Upper$; Upper$ -[^conj]-> Lower$; Lower$ ->> _anchor_ }
  without { Complement$ ->> Up$; Up$ -[1=advcl|acl|conj|parataxis]-> In$; In$ ->> Wh$ }
  % The WH word has gone on to a higher clause.
  without { Wh$ << Governor$; Governor$ << _anchor_; * -[ccomp]-> First$ }
  % Pseudo-clefts (What we want to see is a plan), and relative and adverbial clauses
  without { Wh$ [lemma=what]; Governor$ -[1=csubj]-> First$; First$ << Governor$; Governor$ [upos=NOUN|PROPN|PRON] }
  without { Wh$ [PronType=Rel] }
  without { Wh$ [lemma=when|where]|[lemma=which, upos=PRON]; * -[advcl|acl]-> First$ }
  commands {
    _anchor_.Cxn = "Interrogative-WHInfo-Indirect-LongDistance";
    _anchor_.CxnElt = "Clause"; Wh$.CxnElt = "WHWord"; Gap$.CxnElt = "Gap"
  }
}

rule long_distance_misattached (wh from "../interrogative_wh.tsv", settings from "../interrogative_settings.tsv",
    bridges from "../interrogative_bridges.tsv") {
  % What do you think she bought? (with "what" hanging from "think" or "do", as parsers nearly always have it)
  pattern {
    _anchor_ [lemma=bridges.lemma, upos=VERB]; _anchor_ -[xcomp|ccomp]-> Complement$; _anchor_ << Complement$;
    _anchor_ ->> Host$; Host$ [upos=VERB|AUX]; filler: Host$ -> Phrase$; filler.label = bridges.filler;
    % "Why" asks as readily about the upper clause.
    Phrase$ ->> Wh$; Wh$ [lemma=wh.lemma]; Wh$.lemma <> "why"; Phrase$ << _anchor_;
    Gap$ [upos]; Complement$ ->> Gap$;
    link: Governor$ -> First$; link.label = settings.relation; First$ ->> _anchor_
  }
  without { First$ ->> Upper$; Upper$ -[^conj]-> Lower$; Lower$ ->> _anchor_ }
  without { _anchor_ -[^aux]-> Child$; Child$ ->> Host$ }
  without { Phrase$ ->> Up$; Up$ -[1=acl|advcl]-> In$; In$ ->> Wh$ }
  % The gap is in the lowest clause of the chain of complements.
  without { Complement$ ->> Upper$; Upper$ -[^xcomp|ccomp]-> Lower$; Lower$ ->> Gap$ }
  without { Gap$ -[xcomp|ccomp]-> Lower; Lower [upos=VERB] }
  without { * -[xcomp]-> Gap$; Gap$ [upos<>VERB|AUX]; Complement$ << Gap$ }
  % Relatives and pseudo-clefts: What she wanted to say came later.
  without { * -[acl]-> First$ }
  without { _anchor_ -[punct]-> Stop; Stop [form="."|"!"] }
  without { _anchor_ -[1=nsubj]-> Subject; Subject << Wh$ }
  without { Wh$ [lemma=what]; Governor$ -[1=csubj]-> First$; First$ << Governor$; Governor$ [upos=NOUN|PROPN|PRON] }
  commands {
    _anchor_.Cxn = "Interrogative-WHInfo-" + settings.embedding + "-LongDistance";
    _anchor_.CxnElt = "Clause"; Wh$.CxnElt = "WHWord"; Gap$.CxnElt = "Gap"
  }
}

rule long_distance_as_free_relative (licensers from "../interrogative_licensers.tsv",
    bridges from "../interrogative_bridges.tsv") {
  % I wonder what she hopes to find. (with "what" parsed as the object of "wonder")
  pattern {
    Governor [lemma=licensers.lemma]; licensers.class = "strong"; Governor -[obj|ccomp]-> _anchor_;
    Governor << _anchor_; _anchor_ [lemma=who|whom|what]; _anchor_ -[acl|acl:relcl|advcl:relcl]-> Clause;
    % With no subject of its own, the upper clause has the gap: who wants to dance.
    Clause [lemma=bridges.lemma]; Clause -[nsubj]-> *; Clause -[xcomp|ccomp]-> Complement$; Clause << Complement$;
    Gap$ [upos]; Complement$ ->> Gap$
  }
  without { _anchor_ -[cop]-> * }
  without { Complement$ ->> Upper$; Upper$ -[^xcomp|ccomp]-> Lower$; Lower$ ->> Gap$ }
  without { Gap$ -[xcomp|ccomp]-> Lower; Lower [upos=VERB] }
  without { * -[xcomp]-> Gap$; Gap$ [upos<>VERB|AUX]; Complement$ << Gap$ }
  commands {
    _anchor_.Cxn = "Interrogative-WHInfo-Indirect-LongDistance";
    Clause.CxnElt = "Clause"; _anchor_.CxnElt = "WHWord"; Gap$.CxnElt = "Gap"
  }
}
