% WH questions within one clause. See ../interrogative.grs for the names and the idioms.

rule wh (wh from "../interrogative_wh.tsv", settings from "../interrogative_settings.tsv",
    bridges from "../interrogative_bridges.tsv", marks from "../interrogative_marks.tsv") { % Where is it?
  pattern {
    Wh$ [lemma=wh.lemma]; _anchor_ [upos]; _anchor_ ->> Wh$;
    link: Governor$ -> First$; link.label = settings.relation; First$ ->> _anchor_;
    % An embedded clause is a quotation only if the question mark is its own.
    Mark [form=marks.form]; _anchor_ << Mark; First$ ->> Mark
  }
  without { First$ ->> Upper$; Upper$ -[^conj|parataxis]-> Lower$; Lower$ ->> _anchor_ }
  without { Reporter$ -[ccomp|acl]-> Quotation$; Quotation$ ->> Governor$; Governor$ -[parataxis]-> First$ }
  without { _anchor_ ->> Up$; Up$ -[1=advcl|acl|csubj|conj|parataxis|appos|discourse|reparandum]-> In$; In$ ->> Wh$ }
  without { _anchor_ -[xcomp|ccomp]-> In; In ->> Wh$; _anchor_ << In }
  without { Wh$ -[2=relcl]-> *; Wh$ << _anchor_ }
  without { _anchor_ << Wh$ }
  without { _anchor_ -[nsubj|nsubj:pass|expl]-> Early$; Early$ << Wh$ }
  without {
    _anchor_ [lemma=bridges.lemma, upos=VERB]; _anchor_ -[xcomp|ccomp]-> Complement; _anchor_ << Complement;
    _anchor_ ->> Host$; Host$ [upos=VERB|AUX]; filler: Host$ -> Phrase$; filler.label = bridges.filler;
    Phrase$ ->> Wh$; Wh$.lemma <> "why"; Phrase$ << _anchor_; Host$ << Complement
  }
  % The question is an embedded one: The issue is, who pays?
  without { _anchor_ -[2=outer]-> Outer; Outer << Wh$ }
  without { _anchor_ -[ccomp]-> In; In ->> Wh$; In -[1=nsubj]-> * }
  commands {
    _anchor_.Cxn = "Interrogative-WHInfo-" + settings.setting; _anchor_.CxnElt = "Clause"; Wh$.CxnElt = "WHWord"
  }
}

rule wh_unpunctuated (wh from "../interrogative_wh.tsv", bridges from "../interrogative_bridges.tsv",
    marks from "../interrogative_marks.tsv") { % how do you open it
  pattern {
    Wh$ [lemma=wh.lemma]; _anchor_ ->> Wh$; _anchor_ -[nsubj|nsubj:pass|expl]-> Subject;
    _anchor_ ->> Aux$; Aux$ [upos=AUX]|[lemma=be]; Wh$ << Aux$; Aux$ << Subject;
    Governor$ -[root|parataxis|appos]-> First$; First$ ->> _anchor_
  }
  % A quoted question
  without {
    Reporter$ -[ccomp|acl]-> Quotation$; Quotation$ ->> Governor$; Quotation$ ->> Mark; Mark [form=marks.form]
  }
  without { First$ ->> Upper$; Upper$ -[^conj]-> Lower$; Lower$ ->> _anchor_ }
  without { _anchor_ -[^aux|aux:pass|cop]-> Child$; Child$ ->> Aux$ }
  without { _anchor_ -[1=nsubj|csubj|expl]-> Earlier$; Earlier$ << Aux$ }
  without { _anchor_ ->> Up$; Up$ -[1=advcl|acl|csubj|conj|parataxis|appos|discourse|reparandum]-> In$; In$ ->> Wh$ }
  without { _anchor_ -[xcomp|ccomp]-> In; In ->> Wh$; _anchor_ << In }
  without { Wh$ -[2=relcl]-> *; Wh$ << _anchor_ }
  without {
    _anchor_ [lemma=bridges.lemma, upos=VERB]; _anchor_ -[xcomp|ccomp]-> Complement; _anchor_ << Complement;
    _anchor_ ->> Host$; Host$ [upos=VERB|AUX]; filler: Host$ -> Phrase$; filler.label = bridges.filler;
    Phrase$ ->> Wh$; Wh$.lemma <> "why"; Phrase$ << _anchor_; Host$ << Complement
  }
  commands { _anchor_.Cxn = "Interrogative-WHInfo-Direct"; _anchor_.CxnElt = "Clause"; Wh$.CxnElt = "WHWord" }
}

rule wh_subject_unpunctuated { % who left the door open
  pattern { * -[root]-> _anchor_; _anchor_ -[nsubj|nsubj:pass]-> Wh; Wh [lemma=who|what, PronType=Int]; Wh << _anchor_ }
  % A full stop points to a misparsed free relative: What began as a joke became a habit.
  without { _anchor_ -[punct]-> Stop; Stop [form="."|"!"] }
  commands { _anchor_.Cxn = "Interrogative-WHInfo-Direct"; _anchor_.CxnElt = "Clause"; Wh.CxnElt = "WHWord" }
}

rule wh_formula_unpunctuated { % why not take the train
  pattern {
    Wh$ [lemma=why|how|what]; Wh$ < Next$; Next$ [lemma=not|about|come];
    _anchor_ [upos]; * -[root]-> _anchor_; _anchor_ ->> Wh$
  }
  without { _anchor_ ->> Up$; Up$ -[1=advcl|acl|csubj|conj|parataxis|appos|discourse|reparandum]-> In$; In$ ->> Wh$ }
  without { _anchor_ << Wh$ }
  without { Wh$ [lemma=what]; Next$ [lemma=come|not] }
  commands { _anchor_.Cxn = "Interrogative-WHInfo-Direct"; _anchor_.CxnElt = "Clause"; Wh$.CxnElt = "WHWord" }
}

rule wh_in_situ (wh from "../interrogative_wh.tsv", marks from "../interrogative_marks.tsv") { % You paid what?
  pattern {
    * -[root]-> _anchor_; _anchor_ [lemma<>know|guess]; _anchor_ -[1=nsubj]-> Subject; Subject << _anchor_;
    _anchor_ -[obj|obl|advmod|xcomp]-> Wh; Wh [lemma=wh.lemma]; _anchor_ << Wh;
    Wh < Mark; Mark [form=marks.form]
  }
  % A polar question (Did he say why?), or one with two WH words (Who paid what?)
  without { _anchor_ -[aux|aux:pass|cop]-> Aux; Aux << Subject }
  without { Fronted$ [PronType=Int]; Fronted$ << _anchor_ }
  commands { _anchor_.Cxn = "Interrogative-WHInfo-Direct-InSitu"; _anchor_.CxnElt = "Clause"; Wh.CxnElt = "WHWord" }
}

rule wh_complement (wh from "../interrogative_wh.tsv", bridges from "../interrogative_bridges.tsv",
    marks from "../interrogative_marks.tsv") { % I know where you parked. I wonder why.
  pattern {
    Wh$ [lemma=wh.lemma]; _anchor_ [upos]; _anchor_ ->> Wh$; Governor$ -[1=ccomp|csubj]-> First$; First$ ->> _anchor_
  }
  without { First$ ->> Upper$; Upper$ -[^conj]-> Lower$; Lower$ ->> _anchor_ }
  without { _anchor_ ->> Up$; Up$ -[1=advcl|acl|csubj|conj|parataxis|appos|discourse|reparandum]-> In$; In$ ->> Wh$ }
  without { _anchor_ -[xcomp|ccomp]-> In; In ->> Wh$; _anchor_ << In }
  without { Wh$ -[2=relcl]-> *; Wh$ << _anchor_ }
  without { _anchor_ << Wh$ }
  without { _anchor_ -[nsubj|nsubj:pass|expl]-> Early$; Early$ << Wh$ }
  without {
    _anchor_ [lemma=bridges.lemma, upos=VERB]; _anchor_ -[xcomp|ccomp]-> Complement; _anchor_ << Complement;
    _anchor_ ->> Host$; Host$ [upos=VERB|AUX]; filler: Host$ -> Phrase$; filler.label = bridges.filler;
    Phrase$ ->> Wh$; Wh$.lemma <> "why"; Phrase$ << _anchor_; Host$ << Complement
  }
  % A quoted question, and an exclamation: Look what a mess it is.
  without { First$ ->> Mark; Mark [form=marks.form]; _anchor_ << Mark }
  without { Wh$ [lemma=what]; Wh$ < Article; Article [lemma=a] }
  % The WH word has left this clause for a higher one: What do you think (she bought)?
  without { Wh$ << Governor$; Governor$ << _anchor_; * -[ccomp]-> First$ }
  % A pseudo-cleft: What we need is a plan.
  without { Wh$ [lemma=what]; Governor$ -[1=csubj]-> First$; First$ << Governor$; Governor$ [upos=NOUN|PROPN|PRON] }
  without { _anchor_ [lemma=what]; _anchor_ << Governor$; Governor$ -[1=nsubj]-> Subject; _anchor_ << Subject }
  % Relative clauses. These verbs take no question, so theirs is a free relative: I ate what she cooked.
  without { Governor$ [lemma=eat|drink|buy|sell|keep|take|bring|do|make|use|want|need|pay|wear]; * -[ccomp]-> First$ }
  without { _anchor_.lemma = wh.lemma; _anchor_ -[acl|acl:relcl|advcl:relcl]-> * }
  without { Wh$ [lemma=which, PronType=Rel] }
  without { _anchor_ -[mark]-> Marker; Marker [lemma=that|if|whether]; Marker << Wh$ }
  commands { _anchor_.Cxn = "Interrogative-WHInfo-Indirect"; _anchor_.CxnElt = "Clause"; Wh$.CxnElt = "WHWord" }
}

rule wh_after_preposition (wh from "../interrogative_wh.tsv", opening from "../interrogative_wh.tsv",
    prepositions from "../interrogative_prepositions.tsv") { % We argued about who should pay.
  pattern {
    Wh$ [lemma=wh.lemma]; _anchor_ [upos]; _anchor_ ->> Wh$; * -[advcl|acl]-> First$; First$ ->> _anchor_;
    First$ -[mark|case]-> Preposition; Preposition [lemma=prepositions.lemma]; Preposition << Wh$
  }
  % A WH word follows at once. "In which" and "in what" seldom open a question.
  with { Preposition < Opening$; Opening$ [lemma=opening.lemma]; Preposition.lemma <> "in" }
  without { First$ ->> Upper$; Upper$ -[^conj]-> Lower$; Lower$ ->> _anchor_ }
  without { _anchor_ ->> Up$; Up$ -[1=advcl|acl|csubj|conj|parataxis|appos|discourse|reparandum]-> In$; In$ ->> Wh$ }
  without { _anchor_ -[xcomp|ccomp]-> In; In ->> Wh$; _anchor_ << In }
  without { _anchor_ << Wh$ }
  without { _anchor_ -[nsubj|nsubj:pass|expl]-> Early$; Early$ << Wh$ }
  commands { _anchor_.Cxn = "Interrogative-WHInfo-Indirect"; _anchor_.CxnElt = "Clause"; Wh$.CxnElt = "WHWord" }
}

rule wh_adjunct (wh from "../interrogative_wh.tsv", licensers from "../interrogative_licensers.tsv",
    marks from "../interrogative_marks.tsv") { % I have no idea who called.
  pattern {
    Wh$ [lemma=wh.lemma]; _anchor_ ->> Wh$;
    Governor [lemma=licensers.lemma]; Governor -[advcl|acl|xcomp|obj]-> _anchor_; Governor << Wh$
  }
  without { _anchor_ ->> Up$; Up$ -[1=advcl|acl|csubj|conj|parataxis|appos|discourse|reparandum]-> In$; In$ ->> Wh$ }
  without { _anchor_ -[xcomp|ccomp]-> In; In ->> Wh$; _anchor_ << In }
  without { _anchor_ << Wh$ }
  without { _anchor_ -[nsubj|nsubj:pass|expl]-> Early$; Early$ << Wh$ }
  % A quoted question, and an exclamation
  without { _anchor_ -> Mark; Mark [form=marks.form] }
  without { Wh$ [lemma=what]; Wh$ < Article; Article [lemma=a] }
  % Relative clauses, and clauses of time or place
  without { Wh$ [PronType=Rel] }
  without { _anchor_.lemma = wh.lemma; _anchor_ -[1=acl|advcl]-> * }
  without { Wh$ [lemma=when|where]; * -[advcl]-> _anchor_ }
  commands { _anchor_.Cxn = "Interrogative-WHInfo-Indirect"; _anchor_.CxnElt = "Clause"; Wh$.CxnElt = "WHWord" }
}

rule wh_predicate (wh from "../interrogative_wh.tsv") { % The question is who will pay.
  pattern {
    _anchor_ -[nsubj:outer]-> Outer; Outer [lemma=question|issue|problem|mystery|puzzle|concern|debate|dilemma];
    Wh$ [lemma=wh.lemma]; _anchor_ ->> Wh$; Outer << Wh$
  }
  without { _anchor_ ->> Up$; Up$ -[1=advcl|acl|csubj|conj|parataxis|appos|discourse|reparandum]-> In$; In$ ->> Wh$ }
  without { _anchor_ << Wh$ }
  without { _anchor_ -[nsubj|nsubj:pass|expl]-> Early$; Early$ << Wh$ }
  commands { _anchor_.Cxn = "Interrogative-WHInfo-Indirect"; _anchor_.CxnElt = "Clause"; Wh$.CxnElt = "WHWord" }
}

rule wh_as_free_relative (licensers from "../interrogative_licensers.tsv",
    bridges from "../interrogative_bridges.tsv") { % I wonder what she wants.
  pattern {
    Governor [lemma=licensers.lemma]; licensers.class = "strong"; Governor -[obj|ccomp]-> _anchor_;
    Governor << _anchor_; _anchor_ [lemma=who|whom|what|where|when|why|how];
    _anchor_ -[acl|acl:relcl|advcl:relcl]-> Clause
  }
  without { _anchor_ -[cop]-> * }
  without { _anchor_ -[acl|acl:relcl|advcl:relcl]-> Earlier; Earlier << Clause }
  without {
    _anchor_ [lemma=who|whom|what]; Clause.lemma = bridges.lemma; Clause -[nsubj]-> *;
    Clause -[xcomp|ccomp]-> Complement; Clause << Complement
  }
  commands { _anchor_.Cxn = "Interrogative-WHInfo-Indirect"; Clause.CxnElt = "Clause"; _anchor_.CxnElt = "WHWord" }
}
