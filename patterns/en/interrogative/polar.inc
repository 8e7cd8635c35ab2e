% Yes-no questions, and fragments with no WH word. See ../interrogative.grs for the names and the idioms.

rule polar (settings from "../interrogative_settings.tsv", wh from "../interrogative_wh.tsv",
    marks from "../interrogative_marks.tsv") { % Is it raining?
  pattern {
    Mark [form=marks.form]; _anchor_ << Mark;
    _anchor_ ->> Aux$; Aux$ [upos=AUX]|[lemma=be|have|do]; _anchor_ -[1=nsubj|csubj|expl]-> Subject; Aux$ << Subject;
    link: Governor$ -> First$; link.label = settings.relation; First$ ->> _anchor_
  }
  without { First$ ->> Upper$; Upper$ -[^conj|parataxis]-> Lower$; Lower$ ->> _anchor_ }
  without { Reporter$ -[ccomp|acl]-> Quotation$; Quotation$ ->> Governor$; Governor$ -[parataxis]-> First$ }
  without { _anchor_ -[^aux|aux:pass|cop]-> Child$; Child$ ->> Aux$ }
  without { _anchor_ -[1=nsubj|csubj|expl]-> Earlier$; Earlier$ << Aux$ }
  % A fronted predicate also inverts a clause: here is the list.
  without { _anchor_ [upos=ADV|ADJ|VERB]; _anchor_ << Aux$ }
  % WH questions, alternative questions and tags have their own rules.
  without { _anchor_.lemma = wh.lemma; _anchor_ << Aux$ }
  without {
    _anchor_ -[1=nsubj|obj|iobj|obl|advmod|det|amod|nmod|xcomp|ccomp|mark|dep|aux]-> Phrase$; Phrase$ ->> Wh$;
    Wh$ [lemma=what|how|why|whose|whom]|[PronType=Int]; Wh$ << Aux$
  }
  without { _anchor_ -[1=nsubj|obj|iobj|obl|advmod|det|mark]-> Wh$; Wh$ [lemma=wh.lemma]; Wh$ << Aux$ }
  without {
    _anchor_ -[conj]-> Choice; Choice -[cc]-> Or; Or [lemma=or]; Or < Next$;
    Next$ [upos<>VERB, lemma<>any|anything|some|something|what|whatever|so|other|otherwise|even|maybe];
    _anchor_ ->> Mark
  }
  without {
    _anchor_ [lemma=want|prefer|like|choose]|[Degree=Cmp|Sup]; _anchor_ -[nsubj|obj|xcomp]-> Choice1$;
    Choice1$ -[conj]-> Choice2; Choice2 -[cc]-> Or; Or [lemma=or]; Or < Next$;
    Next$ [lemma<>any|anything|some|something|what|whatever|so|other|otherwise|even|maybe]; _anchor_ -> Mark
  }
  without { Previous$ -[conj]-> _anchor_; _anchor_ -[cc]-> Or; Or [lemma=or]; Previous$ ->> Mark }
  without { Host$ -[parataxis]-> _anchor_; Host$ << _anchor_; _anchor_ [upos=AUX]; Subject [upos=PRON] }
  commands { _anchor_.Cxn = "Interrogative-Polar-" + settings.setting; _anchor_.CxnElt = "Clause" }
}

rule polar_unpunctuated (settings from "../interrogative_settings.tsv", marks from "../interrogative_marks.tsv") {
  % can you send me the file
  pattern {
    _anchor_ -[nsubj|nsubj:pass|expl]-> Subject; _anchor_ ->> Aux$; Aux$ << Subject;
    Aux$ [upos=AUX, VerbForm=Fin]|[lemma=be, VerbForm=Fin];
    link: Governor$ -> First$; link.label = settings.relation; First$ ->> _anchor_
  }
  without { Mark [form=marks.form]; _anchor_ << Mark }
  without { First$ ->> Upper$; Upper$ -[^conj|parataxis]-> Lower$; Lower$ ->> _anchor_ }
  without { Reporter$ -[ccomp|acl]-> Quotation$; Quotation$ ->> Governor$; Governor$ -[parataxis]-> First$ }
  without { _anchor_ -[^aux|aux:pass|cop]-> Child$; Child$ ->> Aux$ }
  % With no question mark, anything fronted may be the cause of the inversion: never have we; nor do I; only if ...
  without { _anchor_ << Aux$ }
  without { _anchor_ -[1=obj|obl|advmod|xcomp|ccomp|mark|csubj|det|nmod|amod|dep|nsubj]-> Fronted; Fronted << Aux$ }
  without { _anchor_ -[1=cc]-> Nor; Nor [lemma=nor|neither] }
  without { _anchor_ -[advcl]-> Clause; Clause -[advmod]-> Only; Only [lemma=only|not]; Only << Clause; Clause << Aux$ }
  % The auxiliary opens the clause, and the subject comes next.
  without { Before [upos=NOUN|PRON|VERB|AUX|ADP|DET|SCONJ|PART]; Before < Aux$ }
  without { Aux$ < Next$; Next$ [upos=VERB|AUX|PUNCT|ADP|SCONJ|CCONJ|ADV] }
  % An inverted condition that was parsed as the main clause: Should it rain, stay in.
  without { Aux$ [form=/should|had|were/i]; _anchor_ -[parataxis|conj|ccomp|advcl]-> Later; _anchor_ << Later }
  % Wishes and commands: may you prosper; don't you dare.
  without { Aux$ [Mood=Imp|Sub] }
  without { Aux$ [lemma=may]; Subject [lemma<>I|we] }
  without { Host$ -[parataxis]-> _anchor_; Host$ << _anchor_; _anchor_ [upos=AUX]; Subject [upos=PRON] }
  commands { _anchor_.Cxn = "Interrogative-Polar-" + settings.setting; _anchor_.CxnElt = "Clause" }
}

rule tag { % It is late, isn't it?
  pattern {
    Host -[parataxis]-> _anchor_; Host << _anchor_; _anchor_ [upos=AUX];
    _anchor_ -[nsubj|expl]-> Subject; Subject [upos=PRON]; _anchor_ << Subject
  }
  without { _anchor_ -[1=advmod|obj|obl|mark|expl]-> Fronted; Fronted << _anchor_ }
  without { _anchor_ -[conj]-> Choice; Choice -[cc]-> Or; Or [lemma=or]; Choice [upos=AUX|PART] }
  commands { _anchor_.Cxn = "Interrogative-Polar-Direct-Tag"; _anchor_.CxnElt = "Clause" }
}

rule declarative (settings from "../interrogative_settings.tsv", wh from "../interrogative_wh.tsv",
    marks from "../interrogative_marks.tsv") { % You walked here?
  pattern {
    % With no other sign of a question, a mark like "!!?" or ".?" is emphasis or noise.
    _anchor_ -> Mark; Mark [form=marks.form]; marks.kind = "clear"; _anchor_ -[1=nsubj|csubj|expl]-> Subject;
    link: Governor$ -> First$; link.label = settings.relation; First$ ->> _anchor_
  }
  without { First$ ->> Upper$; Upper$ -[^conj|parataxis]-> Lower$; Lower$ ->> _anchor_ }
  without { Reporter$ -[ccomp|acl]-> Quotation$; Quotation$ ->> Governor$; Governor$ -[parataxis]-> First$ }
  without { _anchor_ -[aux|aux:pass|cop]-> Aux; Aux << Subject }
  without { _anchor_ [upos=AUX]|[lemma=be|have|do]; _anchor_ << Subject }
  % The question is an embedded one: The issue is, will it work? I wonder if it works?
  without { _anchor_ -[2=outer]-> * }
  without { _anchor_ [lemma=wonder]; Subject [Person=1] }
  % WH questions, fronted or in situ, and alternative questions
  without { _anchor_.lemma = wh.lemma }
  without {
    _anchor_ -[1=nsubj|obj|iobj|obl|advmod|det|amod|nmod|xcomp|ccomp|mark|dep|aux]-> Phrase$; Phrase$ ->> Wh$;
    Wh$ [lemma=wh.lemma, PronType=Int]; Wh$ << _anchor_
  }
  without { _anchor_ -[1=nsubj|obj|obl|advmod|det]-> Wh; Wh [lemma=wh.lemma]; Wh << _anchor_ }
  without { _anchor_ [lemma<>know|guess]; _anchor_ -[obj|obl|advmod|xcomp]-> Wh; Wh [lemma=wh.lemma]; Wh < Mark }
  without {
    _anchor_ -[conj]-> Choice; Choice -[cc]-> Or; Or [lemma=or]; Or < Next$;
    Next$ [upos<>VERB, lemma<>any|anything|some|something|what|whatever|so|other|otherwise|even|maybe]
  }
  % The question mark hangs from the first clause even when it belongs to a later one.
  without {
    _anchor_ -[conj|parataxis]-> Later; _anchor_ << Later; Later -[1=nsubj|expl]-> *;
    Later [lemma<>know|think|guess|believe|suppose|mean|see|say]
  }
  without {
    _anchor_ ->> Later; * -[conj|parataxis|ccomp|appos]-> Later; Later -[aux|aux:pass|cop]-> Aux;
    Later -[1=nsubj|expl]-> Inverted; Aux << Inverted; Aux << Later
  }
  without { _anchor_ -[conj|parataxis|appos]-> Later; _anchor_ << Later; Later [PronType=Int] }
  without {
    _anchor_ -[conj|parataxis|appos]-> Later; _anchor_ << Later; Later -[1=nsubj|obj|obl|advmod]-> Wh;
    Wh [PronType=Int]; Wh << Later
  }
  commands { _anchor_.Cxn = "Interrogative-Polar-" + settings.setting + "-Declarative"; _anchor_.CxnElt = "Clause" }
}

rule fragment (settings from "../interrogative_settings.tsv", wh from "../interrogative_wh.tsv",
    marks from "../interrogative_marks.tsv") { % Tired?
  pattern {
    _anchor_ -> Mark; Mark [form=marks.form]; marks.kind = "clear"; _anchor_ << Mark;
    link: Governor$ -> First$; link.label = settings.relation; First$ ->> _anchor_
  }
  without { First$ ->> Upper$; Upper$ -[^conj|parataxis]-> Lower$; Lower$ ->> _anchor_ }
  without { Reporter$ -[ccomp|acl]-> Quotation$; Quotation$ ->> Governor$; Governor$ -[parataxis]-> First$ }
  without { _anchor_ -[1=nsubj|csubj|expl]-> * }
  without { _anchor_.lemma = wh.lemma }
  without {
    _anchor_ -[1=nsubj|obj|iobj|obl|advmod|det|amod|nmod|xcomp|ccomp|mark|dep|aux]-> Phrase$; Phrase$ ->> Wh$;
    Wh$ [lemma=wh.lemma, PronType=Int]; Wh$ << _anchor_
  }
  without { _anchor_ -[obj|obl|advmod|det]-> Wh; Wh [lemma=wh.lemma]; Wh << _anchor_ }
  without {
    _anchor_ -[conj]-> Choice; Choice -[cc]-> Or; Or [lemma=or]; Or < Next$;
    Next$ [upos<>VERB, lemma<>any|anything|some|something|what|whatever|so|other|otherwise|even|maybe]
  }
  % The question mark belongs to a later clause.
  without {
    _anchor_ ->> Later; * -[conj|parataxis|ccomp|appos]-> Later; Later -[aux|aux:pass|cop]-> Aux;
    Later -[1=nsubj|expl]-> Inverted; Aux << Inverted; Aux << Later
  }
  commands { _anchor_.Cxn = "Interrogative-Reduced-" + settings.setting; _anchor_.CxnElt = "Clause" }
}

rule fragment_with_any (marks from "../interrogative_marks.tsv") {
  % Any questions or comments? ("any" makes the "or" inclusive)
  pattern {
    * -[root]-> _anchor_; _anchor_ -[det]-> Any; Any [lemma=any]; _anchor_ -[conj]-> Choice; Choice [upos=NOUN];
    Choice -[cc]-> Or; Or [lemma=or]; _anchor_ -> Mark; Mark [form=marks.form]
  }
  without { _anchor_ -[1=nsubj|csubj|expl]-> * }
  commands { _anchor_.Cxn = "Interrogative-Reduced-Direct"; _anchor_.CxnElt = "Clause" }
}

rule polar_complement { % She asked whether it was raining.
  pattern {
    _anchor_ -[mark]-> Marker; Marker [lemma=if|whether]; Governor -[1=ccomp|csubj|xcomp]-> First$; First$ ->> _anchor_
  }
  without { First$ ->> Upper$; Upper$ -[^conj]-> Lower$; Lower$ ->> _anchor_ }
  without { Before [lemma=as|even|only]; Before < Marker }
  % A quoted or reported "if" clause is a condition.
  without { Marker [lemma=if]; Governor [lemma=mean|believe|suppose|like|hope] }
  without { Marker [lemma=if]; Governor [lemma=say|think|write|reply]; Quote [upos=PUNCT]; Quote < Marker }
  without {
    _anchor_ -[conj]-> Choice; Choice -[cc]-> Or; Or [lemma=or]; Or < Next$;
    Next$ [upos<>VERB, lemma<>any|anything|some|something|what|whatever|so|other|otherwise|even|maybe]
  }
  without { First$ -[conj]-> _anchor_; First$ -[mark]-> *; _anchor_ -[cc]-> Or; Or [lemma=or] }
  commands { _anchor_.Cxn = "Interrogative-Polar-Indirect"; _anchor_.CxnElt = "Clause" }
}

rule polar_after_preposition (prepositions from "../interrogative_prepositions.tsv") {
  % We argued about whether it was fair. The question is whether it works.
  pattern {
    _anchor_ -[mark]-> Marker; Marker [lemma=if|whether];
    _anchor_ -[mark|case|cop]-> Before; Before [lemma=prepositions.lemma]; Before < Marker
  }
  % A condition: The best case is if it rains.
  without { Before.lemma = "be"; Marker [lemma=if] }
  without {
    _anchor_ -[conj]-> Choice; Choice -[cc]-> Or; Or [lemma=or]; Or < Next$;
    Next$ [upos<>VERB, lemma<>any|anything|some|something|what|whatever|so|other|otherwise|even|maybe]
  }
  commands { _anchor_.Cxn = "Interrogative-Polar-Indirect"; _anchor_.CxnElt = "Clause" }
}

rule polar_adjunct (licensers from "../interrogative_licensers.tsv") { % We have no idea whether it works.
  pattern {
    Governor [lemma=licensers.lemma]; Governor -[advcl|acl|appos]-> _anchor_;
    _anchor_ -[mark]-> Marker; Marker [lemma=if|whether]; Governor << Marker
  }
  without { _anchor_ -[mark|case]-> Before; Before << Marker }
  % After most of these words, an adverbial "if" clause really is a condition.
  without { Marker [lemma=if]; Governor [lemma<>ask|wonder|inquire|enquire|care|matter|idea|clue] }
  without { Even [lemma=even]; Even < Marker }
  commands { _anchor_.Cxn = "Interrogative-Polar-Indirect"; _anchor_.CxnElt = "Clause" }
}

rule polar_predicate (wh from "../interrogative_wh.tsv", marks from "../interrogative_marks.tsv") {
  % The question is, will it work?
  pattern {
    _anchor_ -[2=outer]-> Outer; _anchor_ -[cop]-> Copula; _anchor_ -[aux|aux:pass|cop]-> Aux;
    _anchor_ -[nsubj|nsubj:pass|expl]-> Subject; Outer << Copula; Copula << Aux; Aux << Subject
  }
  with { Mark [form=marks.form]; _anchor_ << Mark }
  without { Wh$ [lemma=wh.lemma]; Copula << Wh$; Wh$ << Aux }
  commands { _anchor_.Cxn = "Interrogative-Polar-Indirect-Quoted"; _anchor_.CxnElt = "Clause" }
}
